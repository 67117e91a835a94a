# file: pyverbs/mr.pyx
439s/dmabuf\./(<DmaBuf>dmabuf)./
