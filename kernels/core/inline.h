#pragma once

// DW_SHARED marks maths that is compiled for the host and the device.
// It is always inlined, so the linker can never hand a copy built for AVX2 to a CPU without it.
#ifdef __CUDACC__
#define DW_SHARED __host__ __device__ __forceinline__
#else
#define DW_SHARED [[gnu::always_inline]] inline
#endif

// Unrolls a loop of constant length, which keeps the small arrays that it indexes in registers.
#ifdef __CUDA_ARCH__
#define DW_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define DW_UNROLL
#else
#define DW_UNROLL _Pragma("GCC unroll 16")
#endif

// For a loop that few agents run, and that would take a GPU's registers from all if it were unrolled.
#ifdef __CUDA_ARCH__
#define DW_KEEP_LOOP _Pragma("unroll 1")
#else
#define DW_KEEP_LOOP
#endif
