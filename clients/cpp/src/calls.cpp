// Generated from the protos by clients/generate. Do not edit.
// clang-format off
#include "clients/cpp/src/descs.h"

DwResult dw_send_add_obstacle(DwWorld* world, const DwAddObstacleDesc* desc) {
  return droveway::client::send_desc(world, 1, desc);
}
DwResult dw_send_remove_obstacle(DwWorld* world, const DwRemoveObstacleDesc* desc) {
  return droveway::client::send_desc(world, 2, desc);
}
DwResult dw_send_spawn(DwWorld* world, const DwSpawnDesc* desc) {
  return droveway::client::send_desc(world, 3, desc);
}
DwResult dw_send_despawn(DwWorld* world, const DwDespawnDesc* desc) {
  return droveway::client::send_desc(world, 4, desc);
}
DwResult dw_send_move(DwWorld* world, const DwMoveDesc* desc) {
  return droveway::client::send_desc(world, 5, desc);
}
DwResult dw_send_stop(DwWorld* world, const DwStopDesc* desc) {
  return droveway::client::send_desc(world, 6, desc);
}
DwResult dw_send_hold(DwWorld* world, const DwHoldDesc* desc) {
  return droveway::client::send_desc(world, 7, desc);
}
DwResult dw_send_drive(DwWorld* world, const DwDriveDesc* desc) {
  return droveway::client::send_desc(world, 8, desc);
}
DwResult dw_send_steer(DwWorld* world, const DwSteerDesc* desc) {
  return droveway::client::send_desc(world, 9, desc);
}
DwResult dw_send_move_obstacle(DwWorld* world, const DwMoveObstacleDesc* desc) {
  return droveway::client::send_desc(world, 10, desc);
}
DwResult dw_send_change(DwWorld* world, const DwChangeDesc* desc) {
  return droveway::client::send_desc(world, 11, desc);
}
DwResult dw_send_teleport(DwWorld* world, const DwTeleportDesc* desc) {
  return droveway::client::send_desc(world, 12, desc);
}
DwResult dw_send_follow(DwWorld* world, const DwFollowDesc* desc) {
  return droveway::client::send_desc(world, 13, desc);
}
DwResult dw_send_set_area(DwWorld* world, const DwSetAreaDesc* desc) {
  return droveway::client::send_desc(world, 14, desc);
}
DwResult dw_send_remove_area(DwWorld* world, const DwRemoveAreaDesc* desc) {
  return droveway::client::send_desc(world, 15, desc);
}
DwResult dw_send_set_profile(DwWorld* world, const DwSetProfileDesc* desc) {
  return droveway::client::send_desc(world, 16, desc);
}
DwResult dw_send_set_link(DwWorld* world, const DwSetLinkDesc* desc) {
  return droveway::client::send_desc(world, 17, desc);
}
DwResult dw_send_switch_link(DwWorld* world, const DwSwitchLinkDesc* desc) {
  return droveway::client::send_desc(world, 18, desc);
}
DwResult dw_send_remove_link(DwWorld* world, const DwRemoveLinkDesc* desc) {
  return droveway::client::send_desc(world, 19, desc);
}
DwResult dw_send_steer_each(DwWorld* world, const DwSteerEachDesc* desc) {
  return droveway::client::send_desc(world, 20, desc);
}
DwResult dw_send_drive_each(DwWorld* world, const DwDriveEachDesc* desc) {
  return droveway::client::send_desc(world, 21, desc);
}
DwResult dw_send_move_each(DwWorld* world, const DwMoveEachDesc* desc) {
  return droveway::client::send_desc(world, 22, desc);
}
DwResult dw_send_set_relation(DwWorld* world, const DwSetRelationDesc* desc) {
  return droveway::client::send_desc(world, 23, desc);
}
DwResult dw_send_face(DwWorld* world, const DwFaceDesc* desc) {
  return droveway::client::send_desc(world, 24, desc);
}
DwResult dw_send_push(DwWorld* world, const DwPushDesc* desc) {
  return droveway::client::send_desc(world, 25, desc);
}
DwResult dw_send_blast(DwWorld* world, const DwBlastDesc* desc) {
  return droveway::client::send_desc(world, 26, desc);
}
DwResult dw_send_engage(DwWorld* world, const DwEngageDesc* desc) {
  return droveway::client::send_desc(world, 27, desc);
}
DwResult dw_ask_path(DwWorld* world, const DwFindPathDesc* desc, const DwAnswer** answer) {
  return droveway::client::ask_desc(world, 1, desc, answer);
}
DwResult dw_ask_reachable(DwWorld* world, const DwIsReachableDesc* desc, const DwAnswer** answer) {
  return droveway::client::ask_desc(world, 2, desc, answer);
}
DwResult dw_ask_nearest_point(DwWorld* world, const DwNearestPointDesc* desc, const DwAnswer** answer) {
  return droveway::client::ask_desc(world, 3, desc, answer);
}
DwResult dw_ask_raycast(DwWorld* world, const DwRaycastDesc* desc, const DwAnswer** answer) {
  return droveway::client::ask_desc(world, 4, desc, answer);
}
DwResult dw_ask_random_point(DwWorld* world, const DwRandomPointDesc* desc, const DwAnswer** answer) {
  return droveway::client::ask_desc(world, 5, desc, answer);
}
DwResult dw_ask_agents_in(DwWorld* world, const DwAgentsInDesc* desc, const DwAnswer** answer) {
  return droveway::client::ask_desc(world, 6, desc, answer);
}
DwResult dw_ask_nearest_agents(DwWorld* world, const DwNearestAgentsDesc* desc, const DwAnswer** answer) {
  return droveway::client::ask_desc(world, 7, desc, answer);
}
