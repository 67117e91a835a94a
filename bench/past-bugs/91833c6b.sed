# MR.read() and MR.write() do not check that there is a buffer.
# target: pyverbs
# file: pyverbs/mr.pyx
153s/not self.buf or //
175s/not self.buf or //
