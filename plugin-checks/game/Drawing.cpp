// What is on the screen.
#include "Engine/StaticMesh.h"
#include "Engine/Texture2D.h"
#include "Game.h"
#include "GameFramework/Actor.h"
#include "MassMovementFragments.h"
#include "PhalanxFogLibrary.h"
#include "PhalanxFragments.h"
#include "StandIn.h"

/** The places in an instance's custom data, as the manual gives them. */
namespace Slot
{
enum : uint8 { TimeOffset, PlayRate, StartFrame, EndFrame, Red, Green, Blue, Health, Selected, Clip, StartTime, Count };
}

/** Clip N has the frames from 10 N to 10 N + 9, which take a third of a second. */
static FPhalanxLook MakeAnimatedLook()
{
	FPhalanxLook Look = MakeLook();
	for (int32 Clip = 0; Clip <= static_cast<int32>(EPhalanxClip::Dying); ++Clip)
	{
		FPhalanxClipFrames& Frames = Look.Clips.FindOrAdd(static_cast<EPhalanxClip>(Clip));
		Frames.StartFrame = 10 * Clip;
		Frames.EndFrame = 10 * Clip + 9;
	}
	return Look;
}

/** Of a look that has one agent. */
static std::vector<float> DataOf(const FGame& Game, const FPhalanxLook& Look)
{
	const FInstances Shown = Game.Shown(Look.Body.Mesh);
	check(Shown.size() == 1 && Shown[0].Data.size() == Slot::Count);
	return Shown[0].Data;
}

static bool Plays(const FGame& Game, const FPhalanxLook& Look, EPhalanxClip Clip)
{
	const std::vector<float> Data = DataOf(Game, Look);
	return Data[Slot::Clip] == static_cast<float>(Clip) && Data[Slot::EndFrame] == 10 * Data[Slot::Clip] + 9 && Data[Slot::TimeOffset] == -Data[Slot::StartTime];
}

/** Whether the instances are those of these agents, each at its place in this frame. */
static bool ShowsExactly(const FGame& Game, const FPhalanxLook& Look, const FAgents& Agents)
{
	const FInstances Shown = Game.Shown(Look.Body.Mesh);
	const TArray<FTransform> Wanted = UPhalanxQueryLibrary::GetAgentTransforms(Game.World, Agents);
	const auto IsShown = [&](const FTransform& Place) { return std::any_of(Shown.begin(), Shown.end(), [&](const auto& It) { return IsNear(It.Transform.GetLocation(), Place.GetLocation()); }); };
	return std::cmp_equal(Shown.size(), Agents.Num()) && std::all_of(Wanted.begin(), Wanted.end(), IsShown);
}

GAME_CHECK(OneTraitWithAMeshGivesAVisibleArmy)
{
	for (const bool bOnTask : {false, true})
	{
		GetMutableDefault<UPhalanxSettings>()->bStepOffGameThread = bOnTask;
		const FGame Game;
		const FPhalanxLook Look = MakeLook();
		FAgents Army = Game.Spawn(MakeConfig({}, Look), 30, At(0, 0));
		UPhalanxOrderLibrary::MoveAgents(Game.World, Army, {At(3000, 0)}, {});
		for (int32 Frame = 0; Frame < 100; ++Frame)
		{
			Game.Frame();
			check(ShowsExactly(Game, Look, Army));
		}

		// One component, and one update in each frame.
		const std::vector Drawers = Game.Drawers(Look.Body.Mesh);
		check(Drawers.size() == 1 && Drawers[0]->StandInTransformUploads <= 100);

		TArray<uint8> Snapshot;
		UPhalanxLockstepLibrary::SaveSnapshot(Game.World, Snapshot);
		UPhalanxAgentLibrary::RemoveAgents(Game.World, {Army[0], Army[7]});
		Game.Run(2);
		check(ShowsExactly(Game, Look, Game.All()) && Game.All().Num() == 28);
		UPhalanxLockstepLibrary::RestoreSnapshot(Game.World, Snapshot);
		Game.Frame(0);
		check(ShowsExactly(Game, Look, Army));

		// An army at rest costs no updates.
		Game.Run(400);
		const int32 Uploads = Drawers[0]->StandInTransformUploads + Drawers[0]->StandInDataUploads;
		Game.Run(10);
		check(Drawers[0]->StandInTransformUploads + Drawers[0]->StandInDataUploads == Uploads && ShowsExactly(Game, Look, Army));
	}
}

GAME_CHECK(InstancesMoveEvenlyBetweenSteps)
{
	for (const bool bOnTask : {false, true})
	{
		GetMutableDefault<UPhalanxSettings>()->bStepOffGameThread = bOnTask;
		const FGame Game;
		FPhalanxLook Look = MakeLook();
		Look.Body.Transform.SetLocation(FVector(0, 0, 90));
		UPhalanxOrderLibrary::MoveAgents(Game.World, Game.Spawn(MakeConfig({}, Look), 1, At(0, 0)), {At(0, 9000)}, {});
		Game.Run(40);
		for (int32 Frame = 0; Frame < 20; ++Frame)
		{
			const FVector Before = Game.Shown(Look.Body.Mesh)[0].Transform.GetLocation();
			Game.Frame(0.01F);
			const FTransform Now = Game.Shown(Look.Body.Mesh)[0].Transform;
			check(IsNear(Now.GetLocation() - Before, FVector(0, 6, 0), 0.1) && Now.GetLocation().Z == Far.Z + 90 && Now.GetRotation().GetForwardVector().Y > 0.99);
		}
	}
}

GAME_CHECK(TheGaitFollowsTheSpeed)
{
	const FGame Game;
	FPhalanxLook Look = MakeAnimatedLook();
	Look.Clips.FindOrAdd(EPhalanxClip::Walk).Speed = 100;
	const FAgents One = Game.Spawn(MakeConfig({}, Look), 1, At(0, 0));
	Game.Run(1);
	check(Plays(Game, Look, EPhalanxClip::Idle));
	UPhalanxOrderLibrary::MoveAgents(Game.World, One, {At(9000, 0)}, {});
	Game.Run(30);
	check(Plays(Game, Look, EPhalanxClip::Run) && DataOf(Game, Look)[Slot::PlayRate] == 1);
	UPhalanxAgentLibrary::SetAgentSpeed(Game.World, One, 150);
	Game.Run(30);
	const std::vector<float> Walking = DataOf(Game, Look);
	Game.Run(30);
	check(Plays(Game, Look, EPhalanxClip::Walk) && Walking[Slot::PlayRate] == 1.5F && DataOf(Game, Look) == Walking);
}

GAME_CHECK(BlowsHitsAndDeathsPlayOnceFromTheirStart)
{
	const FGame Game;
	const FPhalanxLook Attacker = MakeAnimatedLook();
	const FPhalanxLook Victim = MakeAnimatedLook();
	FPhalanxAgentSettings Dummy;
	Dummy.Health = 20;
	const FPhalanxAgent Swordsman = Game.Spawn(MakeConfig(MakeSoldier(0), Attacker), 1, At(0, 0))[0];
	const FPhalanxAgent Target = Game.Spawn(MakeConfig(Dummy, Victim), 1, At(400, 0), 1)[0];
	const auto BeganNow = [&](const FPhalanxLook& Look) { return std::abs(DataOf(Game, Look)[Slot::StartTime] - Game.World->GetTimeSeconds()) < 1.5 / 32; };

	check(Game.RunUntil([&] { return Game.Combat(Swordsman).Action == EPhalanxCombatAction::WindUp; }) && Plays(Game, Attacker, EPhalanxClip::WindUp) && BeganNow(Attacker));
	check(Game.RunUntil([&] { return Game.Combat(Target).Health == 10; }) && Plays(Game, Victim, EPhalanxClip::Hit) && BeganNow(Victim));
	check(DataOf(Game, Victim)[Slot::Health] == 0.5F && DataOf(Game, Attacker)[Slot::Health] == 1);
	Game.Run(14);
	check(Plays(Game, Victim, EPhalanxClip::Idle) && Plays(Game, Attacker, EPhalanxClip::Idle));

	// A material loops its clip, so a death ends as a clip of one frame.
	check(Game.RunUntil([&] { return Game.Combat(Target).Health == 0; }) && Plays(Game, Victim, EPhalanxClip::Dying) && BeganNow(Victim) && DataOf(Game, Victim)[Slot::StartFrame] == 50);
	Game.Run(14);
	check(DataOf(Game, Victim)[Slot::StartFrame] == 59 && DataOf(Game, Victim)[Slot::Health] == 0);
	Game.Run(32);
	check(Game.Shown(Victim.Body.Mesh).empty());
}

GAME_CHECK(InstancesHaveTheirTeamsColorAndTheSelection)
{
	GetMutableDefault<UPhalanxSettings>()->TeamColors = {FLinearColor(0.5F, 0.25F, 0)};
	const FGame Game;
	const FPhalanxLook Look = MakeLook();
	UPhalanxDrawingLibrary::RegisterLook(Game.World, TEXT("Scout"), Look);
	FAgents One;
	check(UPhalanxAgentLibrary::SpawnAgentsWithLook(Game.World, TEXT("Scout"), {}, {At(0, 0)}, FVector::ZeroVector, 0, One));
	Game.Run(1);
	check(DataOf(Game, Look)[Slot::Red] == 0.5F && DataOf(Game, Look)[Slot::Green] == 0.25F && DataOf(Game, Look)[Slot::Selected] == 0);
	check(Game.Drawers(Look.Body.Mesh)[0]->StandInColor == FVector(0.5, 0.25, 0) && Game.Mass->StandInCount() == 0);

	// None of this needs a step, and the selection leaves the hash alone.
	UPhalanxTeamLibrary::SetAgentTeam(Game.World, One, 7);
	const int64 Hash = Game.Hash();
	UPhalanxDrawingLibrary::SetSelectedAgents(Game.World, One);
	UPhalanxDrawingLibrary::SetTeamColor(Game.World, 7, FLinearColor(0, 0, 1));
	Game.Frame(0);
	check(DataOf(Game, Look)[Slot::Blue] == 1 && DataOf(Game, Look)[Slot::Selected] == 1 && UPhalanxDrawingLibrary::GetSelectedAgents(Game.World) == One && Game.Hash() == Hash);
}

static FPhalanxAgentSettings MakeArcher()
{
	FPhalanxAgentSettings Archer = MakeSoldier(0);
	Archer.Weapons[0].Range = 2000;
	Archer.Weapons[0].Period = 5;
	Archer.Weapons[0].Projectile.bEnable = true;
	return Archer;
}

GAME_CHECK(ProjectilesAreDrawnWhileTheyFly)
{
	const FGame Game;
	FPhalanxLook Look = MakeLook();
	const UStaticMesh* Arrow = Look.Projectiles.AddDefaulted_GetRef().Mesh = NewObject<UStaticMesh>();
	const FPhalanxAgent Archer = Game.Spawn(MakeConfig(MakeArcher(), Look), 1, At(0, 0))[0];
	const FPhalanxAgent Target = Game.Spawn(MakeConfig(), 1, At(0, 1500), 1)[0];
	check(Game.RunUntil([&] { return !Game.Shown(Arrow).empty(); }));
	Game.Run(3);
	const FPhalanxProjectile Shot = UPhalanxCombatLibrary::GetProjectiles(Game.World)[0];
	check(Shot.Source == Archer && Shot.Target == Target && Shot.LandingTick > Game.Tick() && IsNear(Game.Shown(Arrow)[0].Transform.GetLocation(), Shot.Location, 70));

	const double Before = Game.Shown(Arrow)[0].Transform.GetLocation().Y;
	Game.Frame(0.01F);
	check(std::abs(Game.Shown(Arrow)[0].Transform.GetLocation().Y - Before - 20) < 2 && Game.Shown(Arrow)[0].Transform.GetRotation().GetForwardVector().Y > 0.99);
	Game.Run(32);
	check(Game.Shown(Arrow).empty());
}

GAME_CHECK(WhatIsMissingIsNamedOnceAndTheBattleGoesOn)
{
	const FGame Game;
	const UMassEntityConfigAsset* Meshless = MakeConfig({}, FPhalanxLook());
	Game.Spawn(Meshless, 3, At(0, 9000));
	Game.Run(3);
	check(Complained(*(Meshless->GetPathName() + TEXT(" has no mesh"))));

	FPhalanxLook Look = MakeLook();
	Look.Clips.FindOrAdd(EPhalanxClip::Idle).EndFrame = 4;
	const UMassEntityConfigAsset* Config = MakeConfig(MakeArcher(), Look);
	const FPhalanxAgent Archer = Game.Spawn(Config, 1, At(0, 0))[0];
	FPhalanxAgentSettings Dummy;
	Dummy.Team = 1;
	Dummy.Health = 10;
	const FPhalanxAgent Target = Game.Spawn(1, At(1500, 0), Dummy)[0];
	check(Game.RunUntil([&] { return Game.Combat(Archer).Action == EPhalanxCombatAction::WindUp; }));
	check(Complained(*(Config->GetPathName() + TEXT(" has no clip Wind Up"))) && DataOf(Game, Look)[Slot::EndFrame] == 4);
	check(Game.RunUntil([&] { return Game.Combat(Target).Health == 0; }) && Complained(*(Config->GetPathName() + TEXT(" has no projectile mesh"))));

	FAgents Ghost;
	check(UPhalanxAgentLibrary::SpawnAgentsWithLook(Game.World, TEXT("Ghost"), {}, {At(0, -9000)}, FVector::ZeroVector, 0, Ghost) && Complained(TEXT("Ghost is not registered")));
	const FPhalanxLook Late = MakeLook();
	UPhalanxDrawingLibrary::RegisterLook(Game.World, TEXT("Ghost"), Late);
	Game.Run(1);
	check(ShowsExactly(Game, Late, Ghost));
}

GAME_CHECK(TheArmyIsDrawnAgainIfTheGameDestroysItsActor)
{
	const FGame Game;
	const FPhalanxLook Look = MakeLook();
	const FAgents Army = Game.Spawn(MakeConfig({}, Look), 3, At(0, 0));
	Game.Run(5);
	UInstancedStaticMeshComponent* Old = Game.Drawers(Look.Body.Mesh)[0];
	Old->GetOwner()->bStandInGarbage = Old->bStandInGarbage = true;
	Game.Frame();
	check(ShowsExactly(Game, Look, Army) && Game.Shown(Look.Body.Mesh)[0].Data[Slot::Health] == 1);
}

GAME_CHECK(APausedGameShowsTheSelectionAndSpawns)
{
	for (const bool bOnTask : {false, true})
	{
		GetMutableDefault<UPhalanxSettings>()->bStepOffGameThread = bOnTask;
		const FGame Game;
		const FPhalanxLook Look = MakeLook();
		const UMassEntityConfigAsset* Config = MakeConfig({}, Look);
		const FAgents One = Game.Spawn(Config, 1, At(0, 0));
		Game.Run(3);

		Game.World->bStandInPaused = true;
		UPhalanxDrawingLibrary::SetSelectedAgents(Game.World, One);
		Game.Frame(1);
		check(DataOf(Game, Look)[Slot::Selected] == 1);
		Game.Spawn(Config, 2, At(900, 0));
		Game.Frame(1);
		check(ShowsExactly(Game, Look, Game.All()) && Game.Tick() == 3);

		Game.World->bStandInPaused = false;
		Game.Run(3);
		check(ShowsExactly(Game, Look, Game.All()));
	}
}

GAME_CHECK(NothingIsDrawnOnAServerOrWhereMassDraws)
{
	const FPhalanxLook Look = MakeLook();
	const FGame Server(NM_DedicatedServer);
	Server.Spawn(MakeConfig({}, Look), 3, At(0, 0));
	Server.Frame();
	check(Server.Drawers(Look.Body.Mesh).empty());

	// With Draw off, the entity has what Mass's representation reads.
	const FGame Game;
	const FAgents One = Game.Spawn(MakeConfig(), 1, At(0, 0));
	UPhalanxOrderLibrary::MoveAgents(Game.World, One, {At(9000, 0)}, {});
	Game.Run(40);
	const FMassEntityHandle Entity = Game.Entity(One[0]);
	check(Game.Drawers(nullptr).empty() && Game.TransformOf(Entity).GetLocation().X > Far.X + 400 && Game.Mass->GetFragmentDataChecked<FMassVelocityFragment>(Entity).Value.X > 590);
}

GAME_CHECK(TheFogIsATextureAndHidesEnemies)
{
	for (const bool bOnTask : {false, true})
	{
		GetMutableDefault<UPhalanxSettings>()->bStepOffGameThread = bOnTask;
		const FGame Game;
		FPhalanxAgentSettings Scout;
		Scout.Vision = 1000;
		const FPhalanxLook Look = MakeLook();
		const UMassEntityConfigAsset* Config = MakeConfig(Scout, Look);
		const FAgents Ours = Game.Spawn(Config, 1, At(-2000, 1000), 0);
		const FAgents Theirs = Game.Spawn(Config, 1, At(2000, 0), 1);
		check(UPhalanxFogLibrary::SetFog(Game.World, {}) && UPhalanxDrawingLibrary::SetViewingTeam(Game.World, 0));
		const UTexture2D* Texture = UPhalanxDrawingLibrary::CreateFogTexture(Game.World, At(0, 0), 40, 20);
		const auto PixelAt = [&](const FVector& Location)
		{
			FVector Corner = FVector::ZeroVector;
			FVector2D Size;
			check(UPhalanxDrawingLibrary::GetFogTextureBounds(Game.World, Corner, Size) && Size == FVector2D(8000, 4000));
			return Texture->StandInPixels.at(static_cast<size_t>((Location.Y - Corner.Y) / Size.Y * 20) * 40 + static_cast<size_t>((Location.X - Corner.X) / Size.X * 40));
		};
		Game.Run(32);
		check(ShowsExactly(Game, Look, Ours) && Game.Mass->GetFragmentDataChecked<FPhalanxAgentFragment>(Game.Entity(Theirs[0])).bHidden);
		check(PixelAt(At(-2000, 1000)) == 255 && PixelAt(At(-2000, -1000)) == 0 && PixelAt(At(2000, 0)) == 0);
		const int32 Uploads = Texture->StandInUploads;
		Game.Run(32);
		check(Texture->StandInUploads == Uploads);

		UPhalanxOrderLibrary::TeleportAgents(Game.World, Ours, {At(1500, 0)});
		Game.Run(32);
		check(ShowsExactly(Game, Look, Game.All()) && PixelAt(At(-2000, 1000)) == 128 && PixelAt(At(2000, 0)) == 255);

		// Another player's view shows at once.
		check(UPhalanxDrawingLibrary::SetViewingTeam(Game.World, 2));
		Game.Frame(0);
		check(Game.Shown(Look.Body.Mesh).empty() && PixelAt(At(2000, 0)) == 0);
		check(!UPhalanxDrawingLibrary::SetViewingTeam(Game.World, 256) && Complained(TEXT("256")));
		check(!UPhalanxDrawingLibrary::CreateFogTexture(Game.World, At(0, 0), 0, 5) && Complained(TEXT("0 by 5")));
	}
}
