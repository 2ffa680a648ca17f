#pragma once

// Long work calls check_in every so often. Whoever has given it its thread can then pause it, or end it by throwing.
namespace droveway {

// Watches the thread that makes it, for as long as it lives.
class Overseer {
 public:
  Overseer();
  virtual ~Overseer();
  Overseer(const Overseer&) = delete;
  Overseer& operator=(const Overseer&) = delete;

  // Of this thread, or null.
  static Overseer* current();

  // It must not throw while Uninterrupted::holds.
  virtual void check_in() = 0;

 private:
  Overseer* outer_;
};

// For work that would leave something broken if it were ended half way. It may still be paused.
class Uninterrupted {
 public:
  Uninterrupted();
  ~Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;

  // On this thread.
  static bool holds();
};

inline void check_in() {
  if (Overseer* const overseer = Overseer::current()) overseer->check_in();
}

}  // namespace droveway
