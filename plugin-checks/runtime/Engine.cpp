// The bodies of Engine: worlds, their collision, and remote calls.
#include "Engine/Engine.h"

#include "AssetCompilingManager.h"
#include "CollisionQueryParams.h"
#include "CollisionShape.h"
#include "Components/LineBatchComponent.h"
#include "Engine/HitResult.h"
#include "Engine/NetConnection.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "MassEntitySubsystem.h"
#include "MassSpawnerSubsystem.h"
#include "StandIn.h"

UEngine* GEngine = GetMutableDefault<UEngine>();

UWorld* UWorld::CreateWorld(const EWorldType::Type InWorldType, bool bInformEngineOfWorld)
{
	UWorld* World = NewObject<UWorld>();
	World->StandInType = InWorldType;
	World->StandInBatcher = NewObject<ULineBatchComponent>(World);
	World->StandInSubsystems = {NewObject<UMassEntitySubsystem>(World), NewObject<UMassSpawnerSubsystem>(World)};
	for (const StandIn::FClassEntry& Entry : StandIn::Classes())
	{
		UWorldSubsystem* Subsystem = Entry.Class->IsChildOf(UWorldSubsystem::StaticClass()) ? Cast<UWorldSubsystem>(Entry.Create(World)) : nullptr;
		if (Subsystem != nullptr && Subsystem->DoesSupportWorldType(InWorldType))
		{
			World->StandInSubsystems.push_back(Subsystem);
		}
	}
	FSubsystemCollectionBase Collection;
	for (UObject* Subsystem : World->StandInSubsystems)
	{
		Cast<UWorldSubsystem>(Subsystem)->Initialize(Collection);
	}
	return World;
}

void UWorld::DestroyWorld(bool bInformEngineOfWorld)
{
	for (UObject* Subsystem : StandInSubsystems)
	{
		Cast<UWorldSubsystem>(Subsystem)->Deinitialize();
		Subsystem->bStandInGarbage = true;
	}
}

bool UWorld::StandInCollides(const FStandInBox& Box) const
{
	const auto Touches = [&Box](const FBox& Region) { return Region.Intersect(FBox(Box.Low, Box.High)); };
	const bool bLoaded = !bStandInPartitioned || std::any_of(StandInLoadedRegions.begin(), StandInLoadedRegions.end(), Touches);
	return bLoaded && !FAssetCompilingManager::Get().bStandInCompiling;
}

// Downward traces only.
bool UWorld::LineTraceSingleByObjectType(FHitResult& OutHit, const FVector& Start, const FVector& End, const FCollisionObjectQueryParams& ObjectQueryParams) const
{
	check(Start.X == End.X && Start.Y == End.Y && Start.Z >= End.Z);
	OutHit = {nullptr, End, FVector(0, 0, 1)};
	for (const FStandInBox& Box : StandInBoxes)
	{
		const bool bBelow = Start.X >= Box.Low.X && Start.X <= Box.High.X && Start.Y >= Box.Low.Y && Start.Y <= Box.High.Y && Box.High.Z <= Start.Z;
		if (bBelow && Box.High.Z > OutHit.ImpactPoint.Z && StandInCollides(Box))
		{
			OutHit.ImpactPoint.Z = Box.High.Z;
			OutHit.StandInActor = Box.Actor;
		}
	}
	return ObjectQueryParams.StandInChannel == ECC_WorldStatic && OutHit.ImpactPoint.Z > End.Z;
}

bool UWorld::OverlapAnyTestByObjectType(const FVector& Pos, const FQuat& Rot, const FCollisionObjectQueryParams& ObjectQueryParams, const FCollisionShape& CollisionShape) const
{
	const auto Touches = [&](const FStandInBox& Box)
	{
		const FVector Nearest(std::clamp(Pos.X, Box.Low.X, Box.High.X), std::clamp(Pos.Y, Box.Low.Y, Box.High.Y), std::clamp(Pos.Z, Box.Low.Z, Box.High.Z));
		return FVector::Dist(Pos, Nearest) < CollisionShape.StandInRadius && StandInCollides(Box);
	};
	return ObjectQueryParams.StandInChannel == ECC_WorldStatic && std::any_of(StandInBoxes.begin(), StandInBoxes.end(), Touches);
}

void AActor::DispatchBeginPlay()
{
	RootComponent->SetWorldTransform(StandInTransform);
	RootComponent->RegisterComponent();
	BeginPlay();
}

AActor* UActorComponent::GetOwner() const
{
	return GetTypedOuter<AActor>();
}

void UActorComponent::StandInSend(bool bToServer, int32 Bytes, TFunction<void()> Call)
{
	// The engine closes a connection whose reliable buffer overflows, and splits a call that is larger than a packet.
	constexpr size_t ReliableBuffer = 256;
	constexpr int32 MostBytes = 2048;
	constexpr int32 HeaderBytes = 8;
	check(bReplicates && StandInRemote != nullptr && StandInOutbox.size() < ReliableBuffer && Bytes <= MostBytes);
	check(IsInGameThread() && bToServer == (GetWorld()->GetNetMode() == NM_Client));
	StandInOutbox.emplace_back(HeaderBytes + Bytes, std::move(Call));

	UNetConnection& Connection = *GetOwner()->GetNetConnection();
	Connection.StandInQueuedBytes += HeaderBytes + Bytes;
	Connection.StandInSentBytes += HeaderBytes + Bytes;
}

void UActorComponent::StandInDeliver()
{
	// The calls that are still queued are the latest ones.
	size_t Carried = StandInOutbox.size();
	for (double Queued = Carried > 0 ? GetOwner()->GetNetConnection()->StandInQueuedBytes : 0; Queued > 0 && Carried > 0;)
	{
		Queued -= StandInOutbox[--Carried].first;
	}
	const std::vector Calls(StandInOutbox.begin(), StandInOutbox.begin() + static_cast<ptrdiff_t>(Carried));
	StandInOutbox.erase(StandInOutbox.begin(), StandInOutbox.begin() + static_cast<ptrdiff_t>(Carried));
	for (const auto& Call : Calls)
	{
		Call.second();
	}
}
