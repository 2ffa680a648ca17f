#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "host/limits.h"
#include "kernels/backend_choice.h"
#include "service/store/options.h"

namespace droveway {

// Mirrors droveway.v1.Quotas, which documents it.
struct Quotas {
  std::uint64_t worlds = 1024;
  std::uint64_t agents = std::uint64_t{2} * limits::kAgents;
  std::uint64_t agents_per_world = limits::kAgents;
  std::uint64_t map_cells = 16 * limits::kCells;
  std::uint64_t observers_per_world = 256;
  std::uint64_t calls = 4096;
  double idle_seconds = 3600;      // 0 is never
  std::uint64_t memory_bytes = 0;  // 0 is a share of the machine
  std::uint64_t disk_bytes = 0;    // 0 is the whole disk
};

// PEM files. With none, connections are not encrypted.
struct TlsFiles {
  std::filesystem::path certificate;
  std::filesystem::path key;
  std::filesystem::path client_ca;  // if given, clients must show a certificate that it signed
};

struct ServerOptions {
  std::string listen = "127.0.0.1:7411";  // port 0 takes any free one
  BackendOptions backend;                 // `kind` must be settled; see choose_backend
  std::string http_listen;                // for metrics and probes; empty for none
  std::string viewer;                     // where to serve the live view; empty for nowhere
  TlsFiles tls;
  std::filesystem::path tokens;  // empty lets anyone do anything
  bool allow_open = false;       // to listen beyond loopback with neither TLS nor tokens
  Quotas quotas;
  StoreOptions store;
  std::filesystem::path state_home;  // if given, the state folder is the one in it for the address that is listened on
  int ticks_at_once = 0;             // 0 is twice the cores
  double grace_seconds = 5;          // for calls in progress, when the server stops
};

}  // namespace droveway
