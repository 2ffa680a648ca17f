// Exact under the project's flags. Each flag that relaxes them changes one of these operations.
__global__ void arithmetic(float* values) { values[0] = (values[1] * values[2] + values[3]) / values[4]; }
