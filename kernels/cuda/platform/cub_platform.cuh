#pragma once

// tests/simt has its own version of this header.

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "cuda_platform.cuh"
