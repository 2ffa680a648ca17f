// An array with a run-time index cannot live in registers.
__global__ void count_in_local_memory(unsigned* values, int size) {
  unsigned counts[64] = {};
  for (int i = 0; i < size; ++i) ++counts[values[i] % 64];
  values[0] = counts[values[0] % 64];
}
