// Every kind of mistake that analysis can name, with the code that it is reported under. Codes are a released
// interface (docs/findings.md). Patterns are finer, and are what a lesson.toml claims.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace structlab::analysis {

enum class Severity : std::uint8_t { error, warning, note };

// What an earlier mistake must have done for this one to count as following from it.
enum class Nature : std::uint8_t {
    slip,     // it is written in its own statement, so it only ever repeats an earlier one
    misuse,   // it follows if the earlier one is about the same memory
    symptom,  // it also follows if the earlier one spoiled the data that it is about
    verdict   // it is no mistake of the program's, and stands alone
};

// ROW(pattern, code, severity, nature)
#define STRUCTLAB_PATTERNS(ROW)                                                        \
    ROW(host_argument, "host-pointer-in-kernel", error, misuse)                        \
    ROW(host_member, "host-pointer-in-kernel", error, misuse)                          \
    ROW(host_member_of_argument, "host-pointer-in-kernel", error, misuse)              \
    ROW(reference_member, "host-pointer-in-kernel", error, misuse)                     \
    ROW(container_member, "host-pointer-in-kernel", error, misuse)                     \
    ROW(managed_member, "host-pointer-in-kernel", error, misuse)                       \
    ROW(constant_member, "host-pointer-in-kernel", error, misuse)                      \
    ROW(host_rows, "host-pointer-in-kernel", error, misuse)                            \
    ROW(host_links, "host-pointer-in-kernel", error, misuse)                           \
    ROW(nested_member, "host-pointer-in-kernel", error, misuse)                        \
    ROW(element_member, "host-pointer-in-kernel", error, misuse)                       \
    ROW(reference_parameter, "host-pointer-in-kernel", error, misuse)                  \
    ROW(captured_this, "host-pointer-in-kernel", error, misuse)                        \
    ROW(host_vtable, "host-vtable-in-kernel", error, misuse)                           \
    ROW(host_virtual_base, "host-vtable-in-kernel", error, misuse)                     \
    ROW(host_function, "host-function-in-kernel", error, misuse)                       \
    ROW(symbol_address_in_kernel, "symbol-as-address", error, misuse)                  \
    ROW(symbol_address_in_call, "symbol-as-address", error, slip)                      \
    ROW(device_pointer_on_host, "device-pointer-on-host", error, misuse)               \
    ROW(pointer_replaced_by_copy_back, "device-pointer-on-host", error, misuse)        \
    ROW(allocation_into_device_field, "malloc-into-device-field", error, slip)         \
    ROW(allocation_into_field_address, "malloc-into-device-field", error, slip)        \
    ROW(stand_in_used, "device-variable-on-host", error, slip)                         \
    ROW(host_pointer_in_call, "host-pointer-in-call", error, misuse)                   \
    ROW(address_of_pointer_in_call, "host-pointer-in-call", error, slip)               \
    ROW(device_heap_in_call, "device-heap-in-runtime", error, misuse)                  \
    ROW(overrun, "out-of-bounds", error, symptom)                                      \
    ROW(missing_guard, "out-of-bounds", error, misuse)                                 \
    ROW(one_too_far, "out-of-bounds", error, misuse)                                   \
    ROW(past_the_border, "out-of-bounds", error, misuse)                               \
    ROW(swapped_dimensions, "out-of-bounds", error, misuse)                            \
    ROW(counting_from_one, "out-of-bounds", error, misuse)                             \
    ROW(index_in_bytes, "out-of-bounds", error, misuse)                                \
    ROW(field_address_in_bytes, "out-of-bounds", error, slip)                          \
    ROW(allocation_too_small, "out-of-bounds", error, misuse)                          \
    ROW(shared_memory_too_small, "out-of-bounds", error, misuse)                       \
    ROW(pitch_in_elements, "out-of-bounds", error, misuse)                             \
    ROW(member_overrun, "member-overrun", error, symptom)                              \
    ROW(shared_overlay, "shared-overlay", error, slip)                                 \
    ROW(copy_overrun, "copy-out-of-bounds", error, misuse)                             \
    ROW(copy_into_small_allocation, "copy-out-of-bounds", error, misuse)               \
    ROW(copy_through_address_of_pointer, "copy-out-of-bounds", error, slip)            \
    ROW(copy_offset_in_bytes, "copy-out-of-bounds", error, slip)                       \
    ROW(sizeof_pointer, "sizeof-pointer", error, slip)                                 \
    ROW(count_for_bytes, "count-for-bytes", error, slip)                               \
    ROW(sizeof_container, "wrong-size", error, slip)                                   \
    ROW(sizeof_other_type, "wrong-size", error, slip)                                  \
    ROW(table_sized_by_element, "wrong-size", error, slip)                             \
    ROW(copy_ends_inside_value, "wrong-size", error, slip)                             \
    ROW(fetched_one_of_many, "wrong-size", warning, slip)                              \
    ROW(copy_of_other_type, "type-mismatch", error, misuse)                            \
    ROW(copy_of_container, "type-mismatch", error, misuse)                             \
    ROW(copy_of_pointer_itself, "type-mismatch", error, misuse)                        \
    ROW(copy_of_row_table, "type-mismatch", error, misuse)                             \
    ROW(argument_of_other_type, "type-mismatch", warning, misuse)                      \
    ROW(flat_block_as_table, "type-mismatch", warning, misuse)                         \
    ROW(layout_differs, "layout-differs", error, slip)                                 \
    ROW(misaligned, "misaligned-access", error, symptom)                               \
    ROW(pitch_ignored, "pitch-ignored", error, misuse)                                 \
    ROW(use_after_free, "use-after-free", error, misuse)                               \
    ROW(use_after_owner_was_copied, "use-after-free", error, misuse)                   \
    ROW(use_after_scope, "use-after-scope", error, misuse)                             \
    ROW(foreign_pointer, "foreign-pointer", error, misuse)                             \
    ROW(double_free, "double-free", error, misuse)                                     \
    ROW(double_free_by_copied_owner, "double-free", error, misuse)                     \
    ROW(wrong_releaser, "mismatched-free", error, misuse)                              \
    ROW(wrong_form_of_delete, "mismatched-free", warning, misuse)                      \
    ROW(device_heap_released_by_host, "mismatched-free", error, misuse)                \
    ROW(released_after_copy_back, "mismatched-free", error, misuse)                    \
    ROW(released_member_left_on_host, "mismatched-free", error, misuse)                \
    ROW(invalid_free, "invalid-free", error, misuse)                                   \
    ROW(pointer_never_allocated, "unset-pointer", error, misuse)                       \
    ROW(pointer_never_sent, "unset-pointer", error, symptom)                           \
    ROW(allocation_failed, "unset-pointer", error, misuse)                             \
    ROW(allocation_into_copy, "unset-pointer", error, misuse)                          \
    ROW(copied_before_allocation, "unset-pointer", error, misuse)                      \
    ROW(invalid_pointer, "invalid-pointer", error, symptom)                            \
    ROW(data_as_pointer, "invalid-pointer", error, symptom)                            \
    ROW(unwritten_data_used, "unwritten-data", warning, symptom)                       \
    ROW(unwritten_shared_memory, "unwritten-data", warning, symptom)                   \
    ROW(unwritten_data_fetched, "unwritten-data", warning, symptom)                    \
    ROW(host_data_never_set, "unwritten-data", warning, symptom)                       \
    ROW(leak, "leak", warning, symptom)                                                \
    ROW(freed_outside_in, "leak", warning, symptom)                                    \
    ROW(never_freed, "never-freed", note, misuse)                                      \
    ROW(results_never_fetched, "results-not-fetched", warning, symptom)                \
    ROW(other_buffer_fetched, "results-not-fetched", warning, symptom)                 \
    ROW(results_partly_fetched, "results-not-fetched", warning, symptom)               \
    ROW(results_overwritten, "results-overwritten", error, misuse)                     \
    ROW(member_not_staged, "member-not-copied", warning, symptom)                      \
    ROW(member_not_fetched, "member-not-copied", warning, symptom)                     \
    ROW(too_few_threads, "too-few-threads", warning, slip)                             \
    ROW(memset_value, "memset-value", warning, slip)                                   \
    ROW(non_finite_result, "non-finite-result", note, verdict)                         \
    ROW(data_race, "data-race", error, misuse)                                         \
    ROW(missing_barrier, "data-race", error, misuse)                                   \
    ROW(test_before_atomic, "data-race", warning, misuse)                              \
    ROW(same_value_race, "same-value-race", note, misuse)                              \
    ROW(stream_race, "stream-race", error, misuse)                                     \
    ROW(missing_wait, "missing-synchronisation", error, misuse)                        \
    ROW(unwaited_copy_to_pageable, "missing-synchronisation", warning, misuse)         \
    ROW(unwaited_fill_of_managed, "missing-synchronisation", note, misuse)             \
    ROW(barrier_divergence, "barrier-divergence", error, slip)                         \
    ROW(barrier_skipped_at_end, "barrier-divergence", note, slip)                      \
    ROW(barrier_deadlock, "barrier-deadlock", error, symptom)                          \
    ROW(call_failed, "call-failed", error, misuse)                                     \
    ROW(setting_failed, "call-failed", warning, misuse)                                \
    ROW(invalid_symbol, "invalid-symbol", error, slip)                                 \
    ROW(wrong_direction, "wrong-direction", error, slip)                               \
    ROW(forgiven_direction, "wrong-direction", warning, slip)                          \
    ROW(pointee_copied_to_symbol, "wrong-direction", error, slip)                      \
    ROW(launch_refused, "launch-refused", error, slip)                                 \
    ROW(printf_lost, "printf-lost", warning, slip)                                     \
    ROW(assertion_failed, "assertion-failed", error, symptom)                          \
    ROW(kernel_trap, "kernel-trap", error, symptom)                                    \
    ROW(write_to_constant, "write-to-constant", error, slip)                           \
    ROW(texture_misuse, "texture-misuse", error, slip)                                 \
    ROW(stack_overflow, "stack-overflow", error, symptom)                              \
    ROW(crash, "crash", error, symptom)                                                \
    ROW(constructor_of_device_variable, "dynamic-initialisation", error, slip)         \
    ROW(default_values_of_device_variable, "dynamic-initialisation", error, slip)      \
    ROW(static_member_in_kernel, "static-member-in-kernel", error, slip)               \
    ROW(host_variable_in_kernel, "host-variable-in-kernel", error, slip)               \
    ROW(container_function_in_kernel, "host-member-in-kernel", error, slip)            \
    ROW(destructor_in_kernel, "host-function-called-in-kernel", error, slip)           \
    ROW(host_function_called_in_kernel, "host-function-called-in-kernel", error, slip) \
    ROW(arguments_too_large, "arguments-too-large", error, slip)                       \
    ROW(constant_memory_full, "constant-memory-full", error, slip)                     \
    ROW(qualifier_on_member, "qualifier-on-member", error, slip)                       \
    ROW(compile_error, "compile-error", error, slip)                                   \
    ROW(compile_warning, "compile-warning", note, slip)                                \
    ROW(removed_name, "removed-name", note, verdict)                                   \
    ROW(unsupported, "unsupported", error, verdict)                                    \
    ROW(limit, "limit", error, verdict)                                                \
    ROW(trace_summarised, "trace-summarised", note, verdict)                           \
    ROW(races_unchecked, "races-unchecked", note, verdict)                             \
    ROW(event_times, "event-times", note, verdict)                                     \
    ROW(gpu_differs, "gpu-differs", note, verdict)

#define STRUCTLAB_PATTERN_NAME(pattern, code, severity, nature) pattern,
enum class Pattern : std::uint8_t { STRUCTLAB_PATTERNS(STRUCTLAB_PATTERN_NAME) };
#undef STRUCTLAB_PATTERN_NAME

struct PatternRow {
    Pattern pattern;
    std::string_view name;
    std::string_view code;
    Severity severity;
    Nature nature;
};

const PatternRow& row_of(Pattern pattern);
std::optional<Pattern> pattern_named(std::string_view name);

}  // namespace structlab::analysis
