#pragma once

#include "Engine/EngineTypes.h"
#include "UObject/Object.h"

class FSubsystemCollectionBase
{
public:
	template <class T> T* InitializeDependency() { static_cast<void>(T::StaticClass()); return nullptr; }
};

class UWorldSubsystem : public UObject
{
	STAND_IN_CLASS(UWorldSubsystem, UObject)

public:
	virtual void Initialize(FSubsystemCollectionBase& Collection) {}
	virtual void Deinitialize() {}
	virtual void OnWorldBeginPlay(UWorld& InWorld) {}

protected:
	friend class UWorld;
	virtual bool DoesSupportWorldType(const EWorldType::Type WorldType) const { return true; }
};

class UTickableWorldSubsystem : public UWorldSubsystem
{
public:
	void Initialize(FSubsystemCollectionBase& Collection) override { bInitialized = true; }
	void Deinitialize() override { bInitialized = false; }
	virtual void Tick(float DeltaTime) { check(bInitialized); }
	virtual bool IsTickableWhenPaused() const { return false; }
	virtual TStatId GetStatId() const = 0;
	bool IsInitialized() const { return bInitialized; }

private:
	bool bInitialized = false;
};
