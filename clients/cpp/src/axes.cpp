#include "droveway/droveway.h"

float dw_metres_per_unit(DwAxes axes) { return axes == DW_UNREAL ? 0.01F : 1; }

DwVec3 dw_from_engine(DwAxes axes, float x, float y, float z) {
  if (axes == DW_Z_UP) return {x, y, z, true};
  if (axes == DW_UNITY) return {x, z, y, true};
  if (axes == DW_UNITY_EXPORT) return {-x, z, y, true};
  if (axes == DW_UNREAL) return {x / 100, -y / 100, z / 100, true};
  return {x, -z, y, true};
}

DwVec3 dw_to_engine(DwAxes axes, float x, float y, float z) {
  if (axes == DW_Z_UP) return {x, y, z, true};
  if (axes == DW_UNITY) return {x, z, y, true};
  if (axes == DW_UNITY_EXPORT) return {-x, z, y, true};
  if (axes == DW_UNREAL) return {x * 100, -y * 100, z * 100, true};
  return {x, z, -y, true};
}
