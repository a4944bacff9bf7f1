#pragma once

#include "CoreTypes.h"

template <class T> class TArray
{
public:
	TArray() = default;
	TArray(std::initializer_list<T> List) : TArray(List.begin(), static_cast<int32>(List.size())) {}
	TArray(const T* Ptr, int32 Count) { std::for_each(Ptr, Ptr + Count, [this](const T& Item) { Add(Item); }); }

	int32 Num() const { return static_cast<int32>(Items.size()); }
	bool IsEmpty() const { return Items.empty(); }
	T* GetData() { return reinterpret_cast<T*>(Items.data()); }
	const T* GetData() const { return reinterpret_cast<const T*>(Items.data()); }
	T& operator[](int32 Index) { check(Index >= 0 && Index < Num()); return GetData()[Index]; }
	const T& operator[](int32 Index) const { check(Index >= 0 && Index < Num()); return GetData()[Index]; }
	T& Last() { return (*this)[Num() - 1]; }
	bool operator==(const TArray& Other) const { return std::equal(begin(), end(), Other.begin(), Other.end()); }
	bool Contains(const T& Item) const { return std::find(begin(), end(), Item) != end(); }

	// The engine refuses an item that lies in the array, since growing would move it.
	int32 Add(const T& Item) { check(&Item < begin() || &Item >= end()); Items.push_back(Item); return Num() - 1; }
	void AddUnique(const T& Item) { Contains(Item) ? void() : void(Add(Item)); }
	T& AddDefaulted_GetRef() { return Items.emplace_back(); }
	void Append(const TArray& Source) { Items.insert(Items.end(), Source.Items.begin(), Source.Items.end()); }
	void Pop() { check(!IsEmpty()); Items.pop_back(); }
	void SetNum(int32 NewNum) { Items.resize(NewNum); }
	void SetNumZeroed(int32 NewNum) requires std::is_arithmetic_v<T> { Items.resize(NewNum); }
	void Reserve(int32 Number) { Items.reserve(Number); }
	void Reset() { Items.clear(); }
	template <class Predicate> int32 RemoveAll(const Predicate& Test) { return static_cast<int32>(std::erase_if(Items, Test)); }

	T* begin() { return GetData(); }
	T* end() { return GetData() + Num(); }
	const T* begin() const { return GetData(); }
	const T* end() const { return GetData() + Num(); }

private:
	// A vector of bool would pack its bits.
	std::vector<std::conditional_t<std::is_same_v<T, bool>, uint8, T>> Items;
};

template <class T> class TArrayView
{
public:
	TArrayView() = default;
	TArrayView(T* InData, int32 InCount) : Data(InData), Count(InCount) {}
	template <class Range> TArrayView(Range& Other) : Data(Other.GetData()), Count(Other.Num()) {}

	int32 Num() const { return Count; }
	T* GetData() const { return Data; }
	T& operator[](int32 Index) const { check(Index >= 0 && Index < Count); return Data[Index]; }
	T* begin() const { return Data; }
	T* end() const { return Data + Count; }

private:
	T* Data = nullptr;
	int32 Count = 0;
};

template <class T> using TConstArrayView = TArrayView<const T>;

struct FStandInHash
{
	template <class T> size_t operator()(const T& Item) const { return GetTypeHash(Item); }
};

template <class T> class TSet
{
public:
	TSet() = default;
	explicit TSet(const TArray<T>& Array) : Items(Array.begin(), Array.end()) {}

	void Add(const T& Item) { Items.insert(Item); }
	int32 Remove(const T& Item) { return static_cast<int32>(Items.erase(Item)); }
	bool Contains(const T& Item) const { return Items.contains(Item); }
	auto begin() const { return Items.begin(); }
	auto end() const { return Items.end(); }

private:
	std::unordered_set<T, FStandInHash> Items;
};

template <class K, class V> class TMap
{
public:
	int32 Num() const { return static_cast<int32>(Items.size()); }
	bool IsEmpty() const { return Items.empty(); }
	bool Contains(const K& Key) const { return Items.contains(Key); }
	const V* Find(const K& Key) const { const auto Found = Items.find(Key); return Found == Items.end() ? nullptr : &Found->second; }
	V FindRef(const K& Key) const { return Contains(Key) ? Items.at(Key) : V(); }

	V& Add(const K& Key, const V& Value) { return Items.insert_or_assign(Key, Value).first->second; }
	V& FindOrAdd(const K& Key) { return Items[Key]; }
	void Reset() { Items.clear(); }

private:
	std::unordered_map<K, V, FStandInHash> Items;
};
