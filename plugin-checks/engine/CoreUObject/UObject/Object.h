#pragma once

#include "CoreMinimal.h"

enum EObjectFlags { RF_NoFlags = 0, RF_Transient = 64 };
inline void operator|=(EObjectFlags& Flags, EObjectFlags More) { Flags = static_cast<EObjectFlags>(Flags | More); }

class UScriptStruct {};

class UClass
{
public:
	FName GetFName() const { return StandInName; }
	bool IsChildOf(const UClass* Base) const { return this == Base || (StandInSuper != nullptr && StandInSuper->IsChildOf(Base)); }

	FName StandInName;
	const UClass* StandInSuper;
};

#define STAND_IN_STRUCT \
	static UScriptStruct* StaticStruct() { static UScriptStruct Struct; return &Struct; }
#define STAND_IN_CLASS(Type, Base) \
public: \
	using Super = Base; \
	static UClass* StaticClass() { static UClass Class{TEXT(#Type), Base::StaticClass()}; return &Class; } \
	const UClass* GetClass() const override { return StaticClass(); } \
private:

template <class T> T* NewObject(UObject* Outer = nullptr);

class UObject
{
public:
	virtual ~UObject() = default;
	static UClass* StaticClass() { return nullptr; }
	virtual const UClass* GetClass() const { return nullptr; }
	virtual UWorld* GetWorld() const { return StandInOuter ? StandInOuter->GetWorld() : nullptr; }
	virtual void BeginDestroy() {}
	virtual void GetLifetimeReplicatedProps(TArray<class FLifetimeProperty>& OutLifetimeProps) const {}
	FString GetPathName() const { return StandInName; }
	bool MarkPackageDirty() { return bStandInDirty = true; }
	template <class T> T* CreateDefaultSubobject(const FName& SubobjectName) { return NewObject<T>(this); }
	template <class T> T* GetTypedOuter() const { return dynamic_cast<T*>(StandInOuter); }

	/** Objects live until the program ends. Those of a destroyed world are only marked. */
	static void StandInAdopt(UObject* Object, UObject* Outer);
	static std::vector<std::unique_ptr<UObject>>& StandInAll();
	UObject* StandInOuter = nullptr;
	FString StandInName;
	bool bStandInGarbage = false;
	bool bStandInDirty = false;
	/** An asset that is not is hidden from soft pointers. */
	bool bStandInLoaded = true;
};

template <class T> T* NewObject(UObject* Outer)
{
	T* Object = new T();
	UObject::StandInAdopt(Object, Outer);
	return Object;
}

/** Only the engine's own content can be found by its path. */
template <class T> T* LoadObject(UObject* Outer, const TCHAR* Name)
{
	check(FString(Name).Contains(TEXT("/Engine/BasicShapes/")));
	T* Object = NewObject<T>();
	Object->StandInName = Name;
	return Object;
}

template <class T> T* GetMutableDefault() { static T Default; return &Default; }
template <class T> const T* GetDefault() { return GetMutableDefault<T>(); }
template <class To, class From> auto* Cast(From* Object) { return dynamic_cast<std::conditional_t<std::is_const_v<From>, const To, To>*>(Object); }
template <class To, class From> auto* CastChecked(From* Object) { check(Cast<To>(Object) != nullptr); return Cast<To>(Object); }
inline bool IsValid(const UObject* Test) { return Test != nullptr && !Test->bStandInGarbage; }
inline FString GetNameSafe(const UObject* Object) { return Object ? Object->StandInName : TEXT("None"); }

template <class T> class TObjectPtr
{
public:
	TObjectPtr(T* InObject = nullptr) : Object(InObject) {}
	operator T*() const { return Object; }
	T* Get() const { return Object; }
	T* operator->() const { return Object; }

private:
	T* Object;
};

template <class T> class TWeakObjectPtr
{
public:
	TWeakObjectPtr() = default;
	TWeakObjectPtr(T* InObject) : Object(InObject) {}
	bool IsValid() const { return Object != nullptr && !Object->bStandInGarbage; }
	T* Get() const { return IsValid() ? static_cast<T*>(Object) : nullptr; }
	T* operator->() const { check(IsValid()); return Get(); }
	void Reset() { Object = nullptr; }

private:
	UObject* Object = nullptr;
};

struct FSoftObjectPath
{
	UObject* StandInObject;
};

template <class T> class TSoftObjectPtr
{
public:
	TSoftObjectPtr(T* InObject) : Object(InObject) {}
	bool IsNull() const { return Object == nullptr; }
	T* Get() const { return Object && Object->bStandInLoaded ? Object : nullptr; }
	T* LoadSynchronous() const
	{
		Object->bStandInLoaded = !Object->bStandInGarbage;
		return Get();
	}
	FSoftObjectPath ToSoftObjectPath() const { return {Object}; }
	FString ToString() const { return Object->StandInName; }

private:
	T* Object;
};
