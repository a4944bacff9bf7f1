#include "PhalanxEntityBridge.h"

#include "Engine/World.h"
#include "MassCommonFragments.h"
#include "MassEntityConfigAsset.h"
#include "MassEntityManager.h"
#include "MassEntityUtils.h"
#include "MassSpawnerSubsystem.h"
#include "PhalanxAgentTrait.h"
#include "PhalanxFragments.h"
#include "PhalanxSettings.h"
#include "PhalanxSimulation.h"
#include "PhalanxSubsystem.h"

namespace Phalanx
{
using FNewcomers = TArray<FPhalanxEntityBridge::FNewcomer>;

/** One call takes one facing, so this visits each run of entities that face alike, by its first index and its length. */
static void ForEachFacing(const FNewcomers& Entities, TFunctionRef<void(int32, int32, PhxVec2)> Visit)
{
	int32 First = 0;
	for (int32 End = 1; End <= Entities.Num(); ++End)
	{
		if (End == Entities.Num() || Entities[End].Facing != Entities[First].Facing)
		{
			Visit(First, End - First, ToFacing(Entities[First].Facing));
			First = End;
		}
	}
}

static std::vector<PhxVec3> PositionsOf(const FNewcomers& Entities, const FPhalanxSpace& Space)
{
	return ToValues<PhxVec3>(Entities, [&Space](const FPhalanxEntityBridge::FNewcomer& Entity)
	{
		// An entity that has yet to be placed stands at the level's zero, which a far origin puts out of range.
		const PhxVec3 Position = Space.ToLocal(Entity.Location);
		const float Farthest = FMath::Max(FMath::Max(FMath::Abs(Position.x), FMath::Abs(Position.y)), FMath::Abs(Position.z));
		return Entity.Location == FVector::ZeroVector && Farthest > PHX_MAX_COORDINATE ? PhxVec3{} : Position;
	});
}

static bool IsSameDrive(const FPhalanxEntityBridge::FDrive& A, const FPhalanxEntityBridge::FDrive& B)
{
	return A.Id == B.Id && ToVector(A.Position) == ToVector(B.Position) && ToVector(A.Facing) == ToVector(B.Facing);
}
}

FMassEntityManager& FPhalanxEntityBridge::GetManager() const
{
	return UE::Mass::Utils::GetEntityManagerChecked(*Simulation.Subsystem.GetWorld());
}

uint32 FPhalanxEntityBridge::Register(const UMassEntityConfigAsset& Config)
{
	const uint32 Key = Phalanx::ArchetypeOf(Config.GetPathName());
	const UPhalanxAgentTrait* Trait = Cast<const UPhalanxAgentTrait>(Config.FindTrait(UPhalanxAgentTrait::StaticClass()));
	if (Trait == nullptr)
	{
		Simulation.Fail(FString::Printf(TEXT("%s has no Phalanx Agent trait."), *Config.GetPathName()));
		return 0;
	}

	TObjectPtr<const UMassEntityConfigAsset>& Known = Simulation.Subsystem.EntityConfigs.FindOrAdd(Key);
	if (Known && Known != &Config)
	{
		Simulation.Fail(FString::Printf(TEXT("%s and %s have the same archetype key. Rename one."), *Known->GetPathName(), *Config.GetPathName()));
		return 0;
	}
	Known = &Config;
	RegisterLook(Key, *Trait, Config.GetPathName());
	if (UnknownKeys.Remove(Key) > 0)
	{
		MarkAll();
	}
	return Key;
}

void FPhalanxEntityBridge::RegisterLook(uint32 Key, const UPhalanxAgentTrait& Trait, const FString& Name)
{
	if (Trait.bDraw && !Simulation.Renderer.HasLook(Key))
	{
		Simulation.Renderer.SetLook(Key, Name, Trait.Look);
	}
}

void FPhalanxEntityBridge::FinishLoad(const UMassEntityConfigAsset* Config, const FString& Path)
{
	--PendingLoads;
	if (Config)
	{
		Register(*Config);
	}
	else
	{
		UE_LOG(LogPhalanx, Warning, TEXT("%s is listed in Project Settings > Phalanx > Entity Configs, but could not be loaded."), *Path);
	}
	for (const uint32 Key : UnknownKeys)
	{
		WarnOfUnknownKey(Key);
	}
}

const UMassEntityConfigAsset* FPhalanxEntityBridge::FindOrLoad(uint32 Key)
{
	if (const UMassEntityConfigAsset* Known = Simulation.Subsystem.EntityConfigs.FindRef(Key); Known || PendingLoads == 0)
	{
		return Known;
	}
	for (const TSoftObjectPtr<UMassEntityConfigAsset>& Listed : GetDefault<UPhalanxSettings>()->EntityConfigs)
	{
		if (!Listed.IsNull() && Phalanx::ArchetypeOf(Listed.ToString()) == Key)
		{
			const UMassEntityConfigAsset* Config = Listed.LoadSynchronous();
			return Config && Register(*Config) == Key ? Config : nullptr;
		}
	}
	return nullptr;
}

void FPhalanxEntityBridge::WarnOfUnknownKey(uint32 Key)
{
	if (PendingLoads == 0 && !WarnedKeys.Contains(Key))
	{
		WarnedKeys.Add(Key);
		UE_LOG(LogPhalanx, Warning, TEXT("Agents of archetype %u get no entities and no look. Put their trait in a config asset, and list that in Project Settings > Phalanx > Entity Configs. Register Look must be called on every peer."), Key);
	}
}

phx::Agents FPhalanxEntityBridge::Adopt(const FPhalanxAgentParameters& Parameters, const TArray<FNewcomer>& Entities)
{
	PhxAgentDef Def = Phalanx::ToDef(Parameters.Settings);
	if (Parameters.Config)
	{
		Def.archetype = Register(*Parameters.Config);
	}
	else
	{
		const FString Name = Parameters.Trait->GetPathName();
		Def.archetype = Phalanx::ArchetypeOf(Name);
		RegisterLook(Def.archetype, *Parameters.Trait, Name);
	}

	phx::Agents Ids(Entities.Num());
	if (Def.archetype != 0 && Simulation.IsAuthority())
	{
		if (Simulation.Session.is_running() && !Simulation.bPacketOpen)
		{
			Unsent.Add(FUnsent{Def, Entities});
			return Ids;
		}
		Ids = Spawn(Def, Entities);
	}
	for (int32 Index = 0; Index < Entities.Num(); ++Index)
	{
		if (Ids[Index] != 0)
		{
			Roster.link(Ids[Index], Def.archetype, Entities[Index].Entity);
			Newcomers.Add(Entities[Index]);
		}
		else
		{
			Placeholders.push_back(Entities[Index].Entity);
		}
	}
	return Ids;
}

phx::Agents FPhalanxEntityBridge::Spawn(PhxAgentDef Def, const TArray<FNewcomer>& Entities)
{
	const std::vector<PhxVec3> Positions = Phalanx::PositionsOf(Entities, Simulation.Space);
	phx::Agents Ids(Positions.size());
	Phalanx::ForEachFacing(Entities, [&](int32 First, int32 Count, PhxVec2 Facing)
	{
		Def.facing = Facing;
		Simulation.Input([&](FPhalanxSimulation& Sim) { return phx_agents_spawn(Sim.Get(), &Def, &Positions[First], Count, &Ids[First]); });
	});
	return Ids;
}

void FPhalanxEntityBridge::Move(const TArray<FNewcomer>& Entities)
{
	const std::vector<PhxVec3> Positions = Phalanx::PositionsOf(Entities, Simulation.Space);
	const phx::Agents Ids = Phalanx::ToValues<PhxAgentId>(Entities, [this](const FNewcomer& Entity) { return Roster.agent_of(Entity.Entity); });
	PhxAgentDef Def = phx::defaults(phx_agent_def_init);
	Phalanx::ForEachFacing(Entities, [&](int32 First, int32 Count, PhxVec2 Facing)
	{
		Def.facing = Facing;
		Simulation.Input([&](FPhalanxSimulation& Sim)
		{
			const PhxResult Turned = phx_agents_change(Sim.Get(), &Def, PHX_FIELD_FACING, &Ids[First], Count);
			return Turned < 0 ? Turned : phx_agents_teleport(Sim.Get(), &Ids[First], Count, &Positions[First], Count);
		});
	});
}

TArray<FPhalanxEntityBridge::FNewcomer> FPhalanxEntityBridge::Refresh(TArray<FNewcomer>& Entities) const
{
	FMassEntityManager& Manager = GetManager();
	Entities.RemoveAll([&Manager](const FNewcomer& Entity) { return !Manager.IsEntityValid(FMassEntityHandle::FromNumber(Entity.Entity)); });

	TArray<FNewcomer> Moved;
	for (FNewcomer& Entity : Entities)
	{
		const FNewcomer Now(Entity.Entity, Manager.GetFragmentDataChecked<FTransformFragment>(FMassEntityHandle::FromNumber(Entity.Entity)).GetTransform());
		if (Now.Location != Entity.Location || Now.Facing != Entity.Facing)
		{
			Entity = Now;
			Moved.Add(Now);
		}
	}
	return Moved;
}

void FPhalanxEntityBridge::PlaceNewcomers()
{
	Move(Refresh(Newcomers));
	for (FUnsent& Group : std::exchange(Unsent, {}))
	{
		Refresh(Group.Entities);
		Spawn(Group.Def, Group.Entities);
		for (const FNewcomer& Entity : Group.Entities)
		{
			Placeholders.push_back(Entity.Entity);
		}
	}
}

void FPhalanxEntityBridge::TakeOverNewcomers()
{
	// The logic frame may have made and placed more.
	Move(Refresh(Newcomers));
	for (const FNewcomer& Entity : std::exchange(Newcomers, {}))
	{
		GetManager().GetFragmentDataChecked<FPhalanxAgentFragment>(FMassEntityHandle::FromNumber(Entity.Entity)).bIsNew = false;
	}
}

void FPhalanxEntityBridge::SendDrives()
{
	phx::Agents Ids;
	std::vector<PhxVec3> Positions;
	std::vector<PhxVec2> Facings;
	for (size_t Index = 0; Index < Drives.size(); ++Index)
	{
		// In a match an entity at rest would cost bandwidth.
		const FDrive& Drive = Drives[Index];
		if (!Simulation.bNetworked || Index >= SentDrives.size() || !Phalanx::IsSameDrive(Drive, SentDrives[Index]))
		{
			Ids.push_back(Drive.Id);
			Positions.push_back(Drive.Position);
			Facings.push_back(Drive.Facing);
		}
	}
	if (!Ids.empty())
	{
		Simulation.Input([&](FPhalanxSimulation& Sim) { return phx_agents_drive(Sim.Get(), Ids.data(), Ids.size(), Positions.data(), Facings.data()); });
		SentDrives = Drives;
	}
	Drives.clear();
}

void FPhalanxEntityBridge::Release(const TArray<uint64>& Entities)
{
	// Those that Flush destroys are unlinked already, so nothing echoes.
	phx::Agents Ids;
	for (const uint64 Entity : Entities)
	{
		if (const PhxAgentId Id = Roster.unlink(Entity))
		{
			Ids.push_back(Id);
		}
	}
	if (Simulation.bNetworked)
	{
		Mark(Ids);
	}
	else if (!Ids.empty())
	{
		Simulation.Input([&Ids](FPhalanxSimulation& Sim) { return phx_agents_remove(Sim.Get(), Ids.data(), Ids.size()); });
	}
}

void FPhalanxEntityBridge::Mark(const phx::Agents& Ids)
{
	Marked.insert(Marked.end(), Ids.begin(), Ids.end());
}

void FPhalanxEntityBridge::Mark(const phx::Events& Events, PhxEventKind Kind)
{
	for (const PhxEvent& Event : Events.items)
	{
		if (Event.kind == Kind)
		{
			Marked.push_back(Event.agent);
		}
	}
}

void FPhalanxEntityBridge::MarkAll()
{
	Mark(Roster.linked());
	Mark(Simulation.World.agents());
}

void FPhalanxEntityBridge::Flush()
{
	if (bMatching || (Marked.empty() && Placeholders.empty()))
	{
		return;
	}
	UWorld& World = *Simulation.Subsystem.GetWorld();
	FMassEntityManager& Manager = GetManager();
	if (Manager.IsProcessing())
	{
		return;
	}

	TGuardValue<bool> Matching(bMatching, true);
	phx::Roster::Plan Plan = Roster.match(Simulation.World, std::exchange(Marked, {}));
	Plan.destroy.insert(Plan.destroy.end(), Placeholders.begin(), Placeholders.end());
	Placeholders.clear();

	TArray<FMassEntityHandle> Doomed;
	for (const uint64_t Number : Plan.destroy)
	{
		if (Manager.IsEntityValid(FMassEntityHandle::FromNumber(Number)))
		{
			Doomed.Add(FMassEntityHandle::FromNumber(Number));
		}
	}
	if (!Doomed.IsEmpty())
	{
		World.GetSubsystem<UMassSpawnerSubsystem>()->DestroyEntities(Doomed);
	}
	for (const auto& Group : Plan.create)
	{
		Create(Manager, Group.first, Group.second);
	}
}

void FPhalanxEntityBridge::Create(FMassEntityManager& Manager, uint32 Key, const std::vector<PhxAgentState>& States)
{
	const UMassEntityConfigAsset* Config = FindOrLoad(Key);
	if (Config == nullptr)
	{
		UnknownKeys.Add(Key);
		WarnOfUnknownKey(Key);
		return;
	}

	// Observers run when the creation context is released, and so find the fragments filled.
	UWorld& World = *Simulation.Subsystem.GetWorld();
	TArray<FMassEntityHandle> Created;
	const TSharedPtr<FMassEntityManager::FEntityCreationContext> CreationContext =
		World.GetSubsystem<UMassSpawnerSubsystem>()->SpawnEntities(Config->GetOrCreateEntityTemplate(World), static_cast<uint32>(States.size()), Created);
	for (int32 Index = 0; Index < Created.Num(); ++Index)
	{
		const PhxAgentState& State = States[Index];
		const FTransform Transform(FRotator(0.0, State.yaw, 0.0), Simulation.Space.ToLevel(State.position));
		Manager.GetFragmentDataChecked<FTransformFragment>(Created[Index]).SetTransform(Transform);
		FPhalanxAgentFragment& Fragment = Manager.GetFragmentDataChecked<FPhalanxAgentFragment>(Created[Index]);
		Fragment.Agent = Phalanx::ToAgent(State.id);
		Fragment.Team = Phalanx::FromTeam(State.team);
		Fragment.bHostDriven = State.host_driven != 0;
		Roster.link(State.id, Key, Created[Index].AsNumber());
	}
}
