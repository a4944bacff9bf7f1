#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

using uint8 = unsigned char;
using uint16 = unsigned short;
using int32 = int;
using uint32 = unsigned int;
// As in the engine, these are not the types of <cstdint> on Linux.
using int64 = long long;
using uint64 = unsigned long long;
using TCHAR = wchar_t;

[[noreturn]] void StandInAbort(const char* Condition, const char* File, int Line);

bool IsInGameThread();

enum { INDEX_NONE = -1 };

// The last of these are here only to clash with our names, as they would in the engine.
#define TEXT(Literal) L##Literal
#define MAX_uint32 0xffffffffU
#define UE_ARRAY_COUNT(Array) (sizeof(Array) / sizeof((Array)[0]))
#define THIRD_PARTY_INCLUDES_START
#define THIRD_PARTY_INCLUDES_END
#define check(Condition) ((Condition) ? void() : StandInAbort(#Condition, __FILE__, __LINE__))
#define verify(Condition) check(Condition)
#define ensure(Condition) check(Condition)
#define PI 3.1415926535897932F

inline uint32 GetTypeHash(int64 Value) { return static_cast<uint32>(Value ^ (Value >> 32)); }
inline uint32 GetTypeHash(uint32 Value) { return Value; }
template <class Enum> requires std::is_enum_v<Enum> uint32 GetTypeHash(Enum Value) { return static_cast<uint32>(Value); }
