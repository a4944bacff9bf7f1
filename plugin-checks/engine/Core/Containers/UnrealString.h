#pragma once

#include "CoreTypes.h"

class FString
{
public:
	FString() = default;
	FString(const TCHAR* Text) : Data(Text) {}

	// The engine refuses a format that is no literal, and arguments that are no scalars.
	template <size_t Size, class... Types> static FString Printf(const TCHAR (&Format)[Size], Types... Args)
	{
		static_assert((std::is_scalar_v<Types> && ...) && !(std::is_same_v<Types, const char*> || ...));
		return StandInFormat(Format, Args...);
	}

	const TCHAR* operator*() const { return Data.c_str(); }
	FString operator+(const FString& Other) const { return (Data + Other.Data).c_str(); }
	FString& operator+=(const FString& Other) { Data += Other.Data; return *this; }
	bool IsEmpty() const { return Data.empty(); }
	bool operator==(const FString& Other) const { return ToLower().Data == Other.ToLower().Data; }
	bool Contains(const TCHAR* SubStr) const { return Data.find(SubStr) != std::wstring::npos; }
	FString ToLower() const;

private:
	static FString StandInFormat(const TCHAR* Format, ...);

	std::wstring Data;
};

class FName
{
public:
	FName() = default;
	FName(const TCHAR* Name) : Text(Name) {}

	FString ToString() const { return IsNone() ? TEXT("None") : Text; }
	bool IsNone() const { return Text.IsEmpty(); }
	bool operator==(const FName& Other) const { return Text == Other.Text; }
	friend uint32 GetTypeHash(const FName& Name) { return static_cast<uint32>(std::hash<std::wstring_view>()(*Name.Text.ToLower())); }

private:
	FString Text;
};

// These two convert ASCII only.
class FTCHARToUTF8
{
public:
	explicit FTCHARToUTF8(const TCHAR* Source) : Data(Source, Source + std::char_traits<TCHAR>::length(Source)) {}
	const char* Get() const { return Data.c_str(); }
	int32 Length() const { return static_cast<int32>(Data.size()); }

private:
	std::string Data;
};

#define TCHAR_TO_UTF8(Text) FTCHARToUTF8(Text).Get()
#define UTF8_TO_TCHAR(Text) StandInWiden(Text).c_str()
inline std::wstring StandInWiden(const char* Text)
{
	std::wstring Wide(Text, Text + std::strlen(Text));
	std::replace_if(Wide.begin(), Wide.end(), [](TCHAR Letter) { return static_cast<uint32>(Letter) > 127; }, L'?');
	return Wide;
}
