#pragma once

namespace droveway {

// glibc keeps up to eight heaps for each core, and what a deleted world frees in one serves only that heap's threads.
// This keeps one for each core, unless MALLOC_ARENA_MAX is set. Call it before any thread starts.
void keep_one_heap_per_core();

// Gives the system the whole pages that are free, which would otherwise stay resident.
void release_free_pages();

}  // namespace droveway
