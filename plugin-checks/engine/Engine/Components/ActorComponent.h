#pragma once

#include "Engine/EngineTypes.h"
#include "UObject/Object.h"

class AActor;

inline int32 StandInBytes(const TArray<uint8>& Argument) { return Argument.Num(); }
inline int32 StandInBytes(const FString& Argument) { return static_cast<int32>(std::char_traits<TCHAR>::length(*Argument)); }

class UActorComponent : public UObject
{
public:
	virtual void BeginPlay() { bHasBegunPlay = true; }
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) { bHasBegunPlay = false; }
	virtual void TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction) {}
	bool HasBegunPlay() const { return bHasBegunPlay; }
	AActor* GetOwner() const;
	void SetCanEverAffectNavigation(bool bRelevant) {}
	void RegisterComponent() { check(GetWorld() != nullptr); bStandInRegistered = true; }
	virtual void DestroyComponent() { bStandInGarbage = true; }

	FActorComponentTickFunction PrimaryComponentTick;
	bool bStandInRegistered = false;

	/** The same component on the other machine, and the calls that are on their way to it. */
	UActorComponent* StandInRemote = nullptr;
	std::vector<std::pair<int32, TFunction<void()>>> StandInOutbox;
	void StandInSend(bool bToServer, int32 Bytes, TFunction<void()> Call);
	/** Delivers the calls that the connection has had the time to carry. */
	void StandInDeliver();

protected:
	void SetIsReplicatedByDefault(const bool bNewReplicates) { bReplicates = bNewReplicates; }

private:
	bool bHasBegunPlay = false;
	bool bReplicates = false;
};
