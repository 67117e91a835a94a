/* Small helpers that every layer uses. */
#ifndef BASE_UTIL_H
#define BASE_UTIL_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(number) (1ULL << (number))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

#define PAGE_BYTES 4096UL
#define HUGE_PAGE_BYTES (2UL << 20)

static inline uint64_t align_down(uint64_t value, uint64_t unit)
{
	return value & ~(unit - 1);
}

static inline uint64_t align_up(uint64_t value, uint64_t unit)
{
	return align_down(value + unit - 1, unit);
}

static inline uint64_t power_of_two_above(uint64_t value)
{
	return value <= 1 ? 1 : BIT(64 - __builtin_clzll(value - 1));
}

/* Whether @length bytes at @offset lie inside @size bytes. Never overflows. */
static inline bool range_fits(uint64_t offset, uint64_t length, uint64_t size)
{
	return offset <= size && length <= size - offset;
}

/* FNV-1a */
static inline uint64_t hash_bytes(const void *data, size_t size)
{
	uint64_t hash = 0xcbf29ce484222325ULL;

	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3ULL;
	return hash;
}

/* Use the upper half of the result. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	return (hash ^ hash >> 29 ^ value) * 0x9e3779b97f4a7c15ULL;
}

/* Inlined even into code that the sanitizers leave alone. */
static inline __attribute__((always_inline)) void *to_pointer(uint64_t address)
{
	return (void *)(uintptr_t)address;
}

#endif
