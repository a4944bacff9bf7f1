#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/StaticMesh.h"
#include "PhalanxAgentLibrary.h"
#include "PhalanxDemoActor.h"
#include "PhalanxDrawingLibrary.h"
#include "PhalanxMarchAction.h"
#include "PhalanxQueryLibrary.h"
#include "PhalanxSquadLibrary.h"
#include "PhalanxSubsystem.h"

// The demo's battle. It uses only nodes that a Blueprint has too.

namespace Phalanx
{
static constexpr int32 DemoSquadSize = 36;
static constexpr int32 DemoTicksBetweenOrders = 30;
}

void APhalanxDemoActor::BeginBattles()
{
	if (UPhalanxSubsystem* Subsystem = UPhalanxSubsystem::Find(this))
	{
		RegisterLooks();
		Deploy(0);
		Deploy(1);
		Subsystem->OnSimulationTick.AddDynamic(this, &APhalanxDemoActor::HandleSimulationTick);
	}
}

FName APhalanxDemoActor::GetLookName(bool bArcher) const
{
	return FName(*(GetPathName() + (bArcher ? TEXT(" archer") : TEXT(" swordsman"))));
}

void APhalanxDemoActor::RegisterLooks()
{
	// The basic shapes are 100 cm across, with their pivots in the middle.
	const FVector Scale = GetBodyScale();
	FPhalanxLook Look;
	Look.Body.Mesh = Meshes->GetStaticMesh();
	Look.Body.Material = ShapeMaterial;
	Look.Body.Transform = FTransform(FRotator::ZeroRotator, FVector(0.0, 0.0, 50.0 * Scale.Z), Scale);
	FPhalanxMesh& Arrow = Look.Projectiles.AddDefaulted_GetRef();
	Arrow.Mesh = ArrowMesh;
	Arrow.Material = ShapeMaterial;
	Arrow.Transform.SetScale3D(FVector(0.9, 0.06, 0.06));
	UPhalanxDrawingLibrary::RegisterLook(this, GetLookName(false), Look);

	Look.Body.Mesh = ArcherMesh;
	UPhalanxDrawingLibrary::RegisterLook(this, GetLookName(true), Look);
}

FPhalanxAgentSettings APhalanxDemoActor::Arm(int32 Team, bool bArcher) const
{
	FPhalanxAgentSettings Soldier = Settings;
	Soldier.Team = Team;
	Soldier.bLockZ = !bHasTerrain;
	Soldier.Chase.bEnable = true;
	Soldier.Health = Soldier.Health > 0 ? Soldier.Health : 60;
	if (Soldier.Weapons.IsEmpty())
	{
		FPhalanxWeaponSettings& Weapon = Soldier.Weapons.AddDefaulted_GetRef();
		Weapon.Range = bArcher ? 2000.f : 80.f;
		Weapon.Period = bArcher ? 2.5f : 1.f;
		Weapon.Projectile.bEnable = bArcher;
		Weapon.Projectile.bLobbed = bArcher;
		Weapon.Projectile.Scatter = 100.f;
	}
	return Soldier;
}

void APhalanxDemoActor::Deploy(int32 Team)
{
	const FVector Forward = GetActorForwardVector() * (Team == 0 ? 1.0 : -1.0);
	const FVector Right(-Forward.Y, Forward.X, 0.0);
	const float Spacing = 3.f * Settings.Radius;
	const double SquadRoom = Spacing * (FMath::Sqrt(static_cast<double>(Phalanx::DemoSquadSize)) + 2.0);
	const int32 SquadCount = (Count + Phalanx::DemoSquadSize - 1) / Phalanx::DemoSquadSize;
	const int32 SquadsInLine = FMath::Max(static_cast<int32>(FMath::Sqrt(2.0 * SquadCount)), 1);

	// Lines of swordsmen and of archers by turns, each of which marches to its mirror image.
	Squads[Team].Reset();
	TArray<FVector> Goals;
	for (int32 Index = 0; Index < SquadCount; ++Index)
	{
		const int32 Line = Index / SquadsInLine;
		const FVector Across = Right * (SquadRoom * (Index % SquadsInLine - (SquadsInLine - 1) / 2.0));
		const FVector Back = Forward * (Distance / 2.0 + SquadRoom * Line);
		const int32 Size = FMath::Min(Phalanx::DemoSquadSize, Count - Index * Phalanx::DemoSquadSize);
		const TArray<FVector> Locations = UPhalanxAgentLibrary::MakeGridLocations(GetActorLocation() + Across - Back, Size, Spacing);

		const bool bArcher = Line % 2 == 1;
		FPhalanxSquadShape Shape;
		Shape.Direction = Forward;
		Shape.Spacing = FVector2D(Spacing, Spacing);
		TArray<FPhalanxAgent> Members;
		FPhalanxSquad Squad;
		if (UPhalanxAgentLibrary::SpawnAgentsWithLook(this, GetLookName(bArcher), Arm(Team, bArcher), Locations, Forward, 0, Members) && UPhalanxSquadLibrary::FormSquad(this, Members, Shape, {}, Squad))
		{
			Squads[Team].Add(Squad);
			Goals.Add(GetActorLocation() + Across + Back);
		}
		Army.Append(Members);
	}

	FPhalanxMarchSettings March;
	March.Speed = 300.f;
	March.bAttack = true;
	if (UPhalanxMarchAction* Action = UPhalanxMarchAction::MarchSquadsTo(this, Squads[Team], Goals, March))
	{
		Action->OnCompleted.AddDynamic(this, &APhalanxDemoActor::HandleSquadsMarched);
		Action->Activate();
	}
}

void APhalanxDemoActor::HandleSquadsMarched(const TArray<FPhalanxSquad>& ArrivedSquads, const TArray<FPhalanxSquad>& OtherSquads)
{
	++MarchCount;
}

void APhalanxDemoActor::HandleSimulationTick(int32 SimulationTick)
{
	if (SimulationTick % Phalanx::DemoTicksBetweenOrders != 0 || Army.IsEmpty())
	{
		return;
	}

	bool bIsOver = false;
	for (int32 Team = 0; Team < 2; ++Team)
	{
		FPhalanxFilter Enemies;
		Enemies.bOnlyTeam = true;
		Enemies.Team = 1 - Team;
		int32 Living = 0;
		for (const FPhalanxSquadState& State : UPhalanxSquadLibrary::GetSquadStates(this, Squads[Team]))
		{
			Living += State.MemberCount;
			if (State.Activity != EPhalanxSquadActivity::Standing)
			{
				continue;
			}
			for (const FPhalanxAgent& Nearest : UPhalanxQueryLibrary::FindNearestAgents(this, State.Center, Enemies, 1, 1000000.f))
			{
				UPhalanxSquadLibrary::AttackWithSquads(this, {State.Squad}, Nearest);
			}
		}
		bIsOver = bIsOver || Living == 0;
	}

	if (bIsOver)
	{
		++BattleCount;
		UPhalanxAgentLibrary::KillAgents(this, Army, 1.f);
		Army.Reset();
		Deploy(0);
		Deploy(1);
	}
}
