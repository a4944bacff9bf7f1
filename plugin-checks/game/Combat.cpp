// Hits, effects, buildings, guards and the fog.
#include "Game.h"
#include "PhalanxFogLibrary.h"

static FPhalanxAgentSettings MakeDummy(int32 Team)
{
	FPhalanxAgentSettings Dummy;
	Dummy.Team = Team;
	Dummy.Health = 100;
	return Dummy;
}

GAME_CHECK(HitsHurtHealAndKill)
{
	const FGame Game;
	FPhalanxAgentSettings Knight = MakeDummy(0);
	Knight.Armor.ArmorClass = 1;
	const FAgents Pair = {Game.Spawn(1, At(0, 0), Knight)[0], Game.Spawn(1, At(300, 0), MakeDummy(1))[0]};
	const auto HealthIs = [&](int32 First, int32 Second) { return Game.Combat(Pair[0]).Health == First && Game.Combat(Pair[1]).Health == Second; };
	TArray<FPhalanxEvent> Damaged;
	TArray<FPhalanxEvent> Died;
	Game.Subsystem->OnDamaged.StandInBind([&](const TArray<FPhalanxEvent>& Events) { Damaged.Append(Events); });
	Game.Subsystem->OnDied.StandInBind([&](const TArray<FPhalanxEvent>& Events) { Died.Append(Events); });

	check(UPhalanxCombatLibrary::SetDamageTable(Game.World, 2, {100, 50}) && UPhalanxCombatLibrary::DamageAgents(Game.World, Pair, 40, {}) && HealthIs(80, 60));
	check(UPhalanxCombatLibrary::HealAgents(Game.World, {Pair[1]}, 5, {}) && UPhalanxCombatLibrary::HealArea(Game.World, At(0, 0), 100, 10, {}, {}) && HealthIs(90, 65));
	Game.Run(1);
	check(Damaged.Num() == 2 && Damaged[0].Amount == 20 && UPhalanxCombatLibrary::SetEventsEnabled(Game.World, {EPhalanxFrequentEvent::Damaged}, false));

	FPhalanxHitSettings Blast;
	Blast.Source = Pair[0];
	FPhalanxAreaSettings EnemiesOnly;
	EnemiesOnly.Affects = FPhalanxAffiliation(false);
	check(UPhalanxCombatLibrary::DamageArea(Game.World, At(0, 0), 500, 99, Blast, EnemiesOnly) && HealthIs(90, 0));
	Game.Run(1);
	check(Damaged.Num() == 2 && Died.Num() == 1 && Died[0].Agent == Pair[1] && Died[0].Other == Pair[0]);
	check(!UPhalanxCombatLibrary::DamageAgents(Game.World, Pair, -1, {}) && Complained(TEXT("amount")) && HealthIs(90, 0));
}

GAME_CHECK(AnEffectLastsItsTime)
{
	const FGame Game;
	const FAgents One = Game.Spawn(1, At(0, 0), MakeDummy(0));
	FPhalanxEffectSettings Venom;
	Venom.Duration = 2;
	Venom.SpeedMultiplier = 0.5F;
	Venom.DamagePerSecond = 10;
	check(UPhalanxCombatLibrary::ApplyEffect(Game.World, One, Venom, {}) && UPhalanxOrderLibrary::MoveAgents(Game.World, One, {At(9000, 0)}, {}));
	Game.Run(32);
	check(Game.Combat(One[0]).SpeedMultiplier == 0.5F && std::abs(Game.State(One[0]).Velocity.X - 300) < 1);
	Game.Run(64);
	check(Game.Combat(One[0]).Health == 80 && Game.Combat(One[0]).DamagePerSecond == 0 && Game.State(One[0]).Velocity.X > 599);
}

GAME_CHECK(ABuildingIsAWallUntilItFalls)
{
	const FGame Game;
	const FPhalanxLook Look = MakeLook();
	UPhalanxDrawingLibrary::RegisterLook(Game.World, TEXT("Keep"), Look);
	FPhalanxAgent Keep;
	check(UPhalanxAgentLibrary::SpawnBuilding(Game.World, MakeDummy(1), At(1000, 0), FVector(0, 1, 0), FVector2D(800, 200), TEXT("Keep"), 0, Keep));
	const auto IsFree = [&](double X, double Y) { return UPhalanxTerrainLibrary::IsGroundFree(Game.World, At(X, Y)); };
	Game.Run(1);
	check(!IsFree(1000, 350) && IsFree(1350, 0) && Game.Shown(Look.Body.Mesh).size() == 1);
	check(UPhalanxOrderLibrary::ChaseAgent(Game.World, Game.Spawn(4, At(0, 0), MakeSoldier(0)), Keep) && Game.RunUntil([&] { return IsFree(1000, 350); }) && Game.Combat(Keep).Health == 0);

	FPhalanxAgentSettings Tower;
	Tower.Footprint = UPhalanxAgentLibrary::MakeBoxFootprint(FVector2D(400, 400));
	Game.Spawn(MakeConfig(Tower), 1, At(0, 5000));
	check(!IsFree(190, 5190) && IsFree(300, 5000));
}

GAME_CHECK(GuardsFollowTheirWard)
{
	const FGame Game;
	const FAgents King = Game.Spawn(1, At(0, 0));
	const FAgents Guard = Game.Spawn(1, At(-400, 0));
	check(UPhalanxOrderLibrary::GuardAgent(Game.World, Guard, King[0], {}) && UPhalanxOrderLibrary::MoveAgents(Game.World, King, {At(3000, 0)}, {}));
	Game.Run(250);
	check(Game.State(Guard[0]).Activity == EPhalanxActivity::Guarding && IsNear(Game.State(Guard[0]).Location, At(3000, 0), 600));
}

GAME_CHECK(TheFogCanBeSharedRevealedAndCleared)
{
	const FGame Game;
	FPhalanxAgentSettings Scout;
	Scout.Vision = 1000;
	const FPhalanxAgent Agent = Game.Spawn(1, At(0, 0), Scout)[0];
	FPhalanxFogSettings Fog;
	Fog.CellSize = 100;
	FPhalanxFogSettings Read;
	check(!UPhalanxFogLibrary::GetFogSettings(Game.World, Read) && UPhalanxFogLibrary::SetFog(Game.World, Fog) && UPhalanxFogLibrary::GetFogSettings(Game.World, Read) && Read.CellSize == 100);
	Game.Run(32);
	FPhalanxFilter Seen;
	Seen.VisibleToTeam = 1;
	check(!UPhalanxFogLibrary::IsAgentVisible(Game.World, 1, Agent) && UPhalanxQueryLibrary::FindAllAgents(Game.World, Seen).IsEmpty());

	check(UPhalanxFogLibrary::ShareVision(Game.World, 0, 1) && UPhalanxFogLibrary::RevealArea(Game.World, 1, At(5000, 0), 500, 0));
	Game.Run(32);
	check(UPhalanxFogLibrary::IsAgentVisible(Game.World, 1, Agent) && UPhalanxFogLibrary::GetVisibility(Game.World, 1, At(5000, 0)) == EPhalanxVisibility::Explored);
	check(UPhalanxFogLibrary::GetVisibility(Game.World, 0, At(5000, 0)) == EPhalanxVisibility::Hidden && UPhalanxFogLibrary::ClearFog(Game.World));
	check(UPhalanxFogLibrary::GetVisibility(Game.World, 0, At(5000, 0)) == EPhalanxVisibility::Visible);
}
