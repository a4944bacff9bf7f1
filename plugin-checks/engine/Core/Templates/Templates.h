#pragma once

#include "CoreTypes.h"

template <class Signature> using TFunction = std::function<Signature>;

template <class T> std::remove_reference_t<T>&& MoveTemp(T&& Object)
{
	static_assert(std::is_lvalue_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>);
	return static_cast<std::remove_reference_t<T>&&>(Object);
}

// Like the engine's, it does not own the callable.
template <class Signature> class TFunctionRef;
template <class Result, class... Params> class TFunctionRef<Result(Params...)>
{
public:
	template <class F> requires(!std::is_same_v<std::decay_t<F>, TFunctionRef> && std::is_invocable_r_v<Result, F, Params...>)
	TFunctionRef(const F& Callable)
		: Object(&Callable)
		, Call([](const void* It, Params... Args) -> Result { return (*static_cast<const std::decay_t<F>*>(It))(Args...); })
	{
	}
	Result operator()(Params... Args) const { return Call(Object, Args...); }

private:
	const void* Object;
	Result (*Call)(const void*, Params...);
};

template <class T> class TSharedPtr
{
public:
	TSharedPtr() = default;
	explicit TSharedPtr(std::shared_ptr<T> InPointer) : Pointer(std::move(InPointer)) {}
	template <class Derived> TSharedPtr(const TSharedPtr<Derived>& Other) : Pointer(Other.Pointer) {}

	bool IsValid() const { return Pointer != nullptr; }
	T* Get() const { return Pointer.get(); }
	T* operator->() const { check(IsValid()); return Get(); }
	T& operator*() const { check(IsValid()); return *Get(); }
	void Reset() { std::exchange(Pointer, nullptr); }

private:
	template <class Other> friend class TSharedPtr;
	std::shared_ptr<T> Pointer;
};

template <class T> class TSharedRef : public TSharedPtr<T>
{
public:
	using TSharedPtr<T>::TSharedPtr;
};

template <class T, class... Types> TSharedRef<T> MakeShared(Types&&... Args) { return TSharedRef<T>(std::make_shared<T>(std::forward<Types>(Args)...)); }

template <class T> class TOptional
{
public:
	TOptional() = default;
	TOptional(const T& InValue) : Value(InValue) {}

	bool IsSet() const { return Value.has_value(); }
	const T& GetValue() const { return Value.value(); }
	T* operator->() { return &Value.value(); }
	T& Emplace() { return Value.emplace(); }
	void Reset() { Value.reset(); }

private:
	std::optional<T> Value;
};

template <class T> class TGuardValue
{
public:
	TGuardValue(T& Reference, const T& NewValue) : Guarded(Reference), OldValue(Reference) { Guarded = NewValue; }
	TGuardValue(const TGuardValue&) = delete;
	~TGuardValue() { Guarded = OldValue; }

private:
	T& Guarded;
	T OldValue;
};

template <class Enum> class TEnumAsByte
{
public:
	TEnumAsByte(Enum InValue) : Value(static_cast<uint8>(InValue)) {}
	Enum GetValue() const { return static_cast<Enum>(Value); }

private:
	uint8 Value;
};
