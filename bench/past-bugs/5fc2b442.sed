# pyverbs' close() uses a logger that the collector has cleared.
# target: pyverbs
# without: pyverbs-cycle-parent-first
# file: pyverbs/mr.pyx
132s/self.logger/True/
344s/self.logger/True/
451s/self.logger/True/
596s/self.logger/True/
753s/self.logger/True/
# file: pyverbs/pd.pyx
114s/self.logger/True/
286s/self.logger/True/
