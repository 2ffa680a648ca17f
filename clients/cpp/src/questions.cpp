#include <google/protobuf/util/json_util.h>

#include "clients/cpp/src/handle.h"
#include "clients/cpp/src/messages.h"

using namespace droveway::client;
namespace v1 = droveway::v1;

namespace {

v1::Answer ask(DwWorld* world, const v1::Query& query) {
  v1::QueryRequest request;
  *request.add_queries() = query;
  const v1::QueryResponse reply = required(world, "world").session->query(request);
  if (reply.answers().empty()) throw Failure(DW_FAILED, "the server sent no answer");
  if (reply.answers(0).refusal() != v1::REFUSAL_UNSPECIFIED) throw Failure(DW_INVALID, reply.answers(0).message());
  return reply.answers(0);
}

}  // namespace

DwResult dw_find_path(DwWorld* world, DwVec3 from, DwVec3 to, float radius, uint32_t faction, const DwVec3** corners,
                      size_t* count) {
  return guarded([&] {
    v1::Query query;
    v1::FindPath& path = *query.mutable_path();
    path.mutable_asker()->set_radius(radius);
    path.mutable_asker()->set_faction(faction);
    *path.mutable_from() = message_of(from);
    *path.mutable_to() = message_of(to);
    const v1::Answer answer = ask(world, query);
    world->corners.clear();
    if (answer.found()) {
      for (const v1::Corner& corner : answer.path()) world->corners.push_back(vec3_of(corner.point()));
    }
    required(corners, "corners") = world->corners.data();
    required(count, "count") = world->corners.size();
  });
}

DwResult dw_query_json(DwWorld* world, const char* query, const char** answer) {
  return guarded([&] {
    v1::Query message;
    parse_json(query, message);
    google::protobuf::util::JsonPrintOptions options;
    options.preserve_proto_field_names = true;
    std::string json;
    const auto status = google::protobuf::util::MessageToJsonString(ask(world, message), &json, options);
    if (!status.ok()) throw Failure(DW_FAILED, status.ToString());
    world->answer = std::move(json);
    required(answer, "answer") = world->answer.c_str();
  });
}

DwResult dw_explain(DwWorld* world, uint64_t agent_id, const char** text) {
  return guarded([&] {
    v1::ExplainRequest request;
    request.add_agent_ids(agent_id);
    const v1::ExplainResponse reply = required(world, "world").session->explain(request);
    if (reply.explanations().empty()) throw Failure(DW_FAILED, "the server sent no explanation");
    world->answer = reply.explanations(0).text();
    required(text, "text") = world->answer.c_str();
  });
}

DwResult dw_save(DwWorld* world, const void** snapshot, size_t* size) {
  return guarded([&] {
    std::string bytes = required(world, "world").session->save();
    world->answer = std::move(bytes);
    required(snapshot, "snapshot") = world->answer.data();
    required(size, "size") = world->answer.size();
  });
}
