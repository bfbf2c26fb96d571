"""A pyopencl program for the recorder's tests."""

import numpy
import pyopencl
import pyopencl.array

queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
ones = pyopencl.array.to_device(queue, numpy.ones(100000, numpy.float32))
print(int(pyopencl.array.sum(ones + ones).get()))
