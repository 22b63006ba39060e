// The C++ that Luau needs in a browser. tools/build-wasm compiles and links it.
//
// Debian's libc++abi for WebAssembly cannot throw, so the first part is that much of the Itanium C++ ABI.
// It covers what Luau does: one thread, classes with at most one base, and no `throw;`.

#include <cstdint>
#include <cstdlib>
#include <new>
#include <stdexcept>
#include <typeinfo>
#include <utility>

// The tag that C++ exceptions are thrown with. The linker of a WASI program would define it.
asm(".tagtype __cpp_exception i32\n"
    ".weak __cpp_exception\n"
    "__cpp_exception:\n");

namespace {

// It lies just before the object that is thrown.
struct alignas(16) Exception {
    const std::type_info* type;
    void* (*destroy)(void*);
    // The one that was being handled when this was caught.
    Exception* previous;
};

Exception* being_handled;

Exception* exception_of(void* object) {
    return static_cast<Exception*>(object) - 1;
}

// The ABI's type_info of a class that has one base.
struct ClassWithBase {
    const void* vtable;
    const char* name;
    const std::type_info* base;
};

const std::type_info* base_of(const std::type_info* type) {
    auto* known = reinterpret_cast<const ClassWithBase*>(&typeid(std::runtime_error));
    auto* candidate = reinterpret_cast<const ClassWithBase*>(type);
    return candidate->vtable == known->vtable ? candidate->base : nullptr;
}

// A clause with no type is `catch (...)`.
bool catches(const std::type_info* clause, const std::type_info* thrown) {
    while (thrown && thrown != clause) thrown = base_of(thrown);
    return !clause || thrown;
}

// Reads the LEB128 numbers of a function's table of catch clauses.
struct Reader {
    const uint8_t* at;

    uint32_t number() {
        uint32_t value = 0;
        for (int shift = 0;; shift += 7) {
            value |= uint32_t(*at & 0x7f) << shift;
            if (!(*at++ & 0x80)) return value;
        }
    }

    int32_t signed_number() {
        const uint8_t* start = at;
        uint32_t value = number();
        int spare_bits = 32 - 7 * int(at - start);
        return spare_bits > 0 ? int32_t(value << spare_bits) >> spare_bits : int32_t(value);
    }
};

// The number of the clause that catches a type at a landing pad, or zero for none.
int32_t find_clause(const uint8_t* table, uint32_t landing_pad, const std::type_info* thrown) {
    const uint8_t OMITTED = 0xff;
    if (table[1] == OMITTED) return 0;
    Reader header{table + 2};
    uint32_t to_types = header.number();
    // The clauses' types are listed backward from here.
    auto types = reinterpret_cast<const std::type_info* const*>(header.at + to_types);

    Reader pads{header.at + 1};
    uint32_t pads_length = pads.number();
    const uint8_t* actions = pads.at + pads_length;
    uint32_t first_action = 0;
    for (uint32_t pad = 0; pad <= landing_pad; pad++) {
        pads.number();
        first_action = pads.number();
    }
    if (first_action == 0) return 0;

    for (Reader action{actions + first_action - 1};;) {
        int32_t clause = action.signed_number();
        if (clause > 0 && catches(types[-clause], thrown)) return clause;
        int32_t to_next = Reader(action).signed_number();
        if (to_next == 0) return 0;
        action.at += to_next;
    }
}

}  // namespace

extern "C" {

// A landing pad fills in the first two, calls the personality function, and reads the third.
struct {
    uint32_t landing_pad;
    const uint8_t* table;
    int32_t clause;
} __wasm_lpad_context;

int _Unwind_CallPersonality(void* thrown) {
    auto& context = __wasm_lpad_context;
    context.clause = find_clause(context.table, context.landing_pad, static_cast<Exception*>(thrown)->type);
    return 0;
}

void* __cxa_allocate_exception(size_t size) noexcept {
    auto* exception = static_cast<Exception*>(malloc(sizeof(Exception) + size));
    if (!exception) abort();
    return exception + 1;
}

void __cxa_free_exception(void* object) noexcept {
    free(exception_of(object));
}

[[noreturn]] void __cxa_throw(void* object, std::type_info* type, void* (*destroy)(void*)) {
    *exception_of(object) = {type, destroy, nullptr};
    __builtin_wasm_throw(0, exception_of(object));
}

void* __cxa_begin_catch(void* thrown) noexcept {
    auto* exception = static_cast<Exception*>(thrown);
    exception->previous = std::exchange(being_handled, exception);
    return exception + 1;
}

void __cxa_end_catch() {
    Exception* exception = std::exchange(being_handled, being_handled->previous);
    if (exception->destroy) exception->destroy(exception + 1);
    free(exception);
}

}  // extern "C"

// The rest is what unwinding.rs calls.

namespace {

using Callback = bool (*)(void*);

struct Closure {
    Callback function;
    void* data;
};

// Says whether the compiler has had its time. It is set only while the compiler runs.
Closure deadline;

struct OutOfTime {};

}  // namespace

void* operator new(size_t size) {
    const unsigned BETWEEN_LOOKS = 256;
    static unsigned count;
    if (deadline.function && ++count % BETWEEN_LOOKS == 0 && deadline.function(deadline.data)) {
        deadline = {};
        throw OutOfTime{};
    }
    void* block = malloc(size ? size : 1);
    if (!block) abort();
    return block;
}

extern "C" void teacup_call_until(Callback job, void* of_job, Callback is_due, void* of_due) {
    deadline = {is_due, of_due};
    try {
        job(of_job);
    } catch (const OutOfTime&) {
        // The caller sees that the job has left no result.
    }
    deadline = {};
}

extern "C" void teacup_call_or_undo(Callback job, void* of_job, Callback undo, void* of_undo) {
    struct Guard {
        Closure undo;
        ~Guard() {
            if (undo.function) undo.function(undo.data);
        }
    } guard{{undo, of_undo}};
    job(of_job);
    guard.undo = {};
}
