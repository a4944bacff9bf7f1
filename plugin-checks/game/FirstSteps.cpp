// What a new user sees: the demo actor, and the battle of docs/unreal.md.
#include "Engine/StaticMesh.h"
#include "Game.h"
#include "Materials/MaterialInterface.h"
#include "PhalanxAgentTrait.h"
#include "PhalanxDemoActor.h"
#include "UObject/UObjectIterator.h"

static APhalanxDemoActor* PlaceDemo(FGame& Game, bool bBattle)
{
	APhalanxDemoActor* Demo = NewObject<APhalanxDemoActor>(Game.World);
	Demo->bBattle = bBattle;
	Demo->Count = bBattle ? 100 : 60;
	Demo->StandInTransform.SetLocation(At(0, 0, 300));
	Game.Actors.push_back(Demo);
	Demo->DispatchBeginPlay();
	return Demo;
}

/** The instances of one of the engine's basic shapes. The stand-in can load nothing else. */
static FInstances ShownShapes(const FGame& Game, const TCHAR* Shape)
{
	for (TObjectIterator<UInstancedStaticMeshComponent> Component; Component; ++Component)
	{
		if (Component->GetWorld() == Game.World && Component->GetStaticMesh()->GetPathName().Contains(Shape))
		{
			return Game.Shown(Component->GetStaticMesh());
		}
	}
	return {};
}

GAME_CHECK(TheDemoShowsTwoArmiesOfSquadsThatFight)
{
	FGame Game;
	APhalanxDemoActor* Demo = PlaceDemo(Game, true);
	Game.Run(1);
	check(UPhalanxSquadLibrary::GetAllSquads(Game.World).Num() == 6 && ShownShapes(Game, TEXT("Cylinder")).size() == 144 && ShownShapes(Game, TEXT("Cone")).size() == 56);
	check(ShownShapes(Game, TEXT("Cone"))[0].Transform.GetLocation().Z == Far.Z + 390);

	int32 Deaths[2] = {};
	Game.Subsystem->OnDied.StandInBind([&](const TArray<FPhalanxEvent>& Events) { ++Deaths[Game.State(Events[0].Agent).Team]; });
	check(Game.RunUntil([&] { return !ShownShapes(Game, TEXT("Cube")).empty(); }));
	check(Game.RunUntil([&] { return Demo->BattleCount == 1; }) && Deaths[0] > 10 && Deaths[1] > 10 && Game.All().Num() == 200);
}

GAME_CHECK(TheDemoMarchesThroughItsShapes)
{
	FGame Game;
	const APhalanxDemoActor* Demo = PlaceDemo(Game, false);
	check(Game.RunUntil([&] { return Demo->MarchCount == 3; }) && Demo->Meshes->StandInShown.size() == 60);
	for (const auto& Instance : Demo->Meshes->StandInShown)
	{
		check(IsNear(Instance.Transform.GetLocation(), At(1500, 0, 390), 1200) && Instance.Transform.GetLocation().Z == Far.Z + 390);
	}
}

/** It sets what the guide sets, calls the nodes that the guide wires, and leaves every other pin and setting as it is. */
GAME_CHECK(TheGuideLeadsToAVisibleBattle)
{
	*GetMutableDefault<UPhalanxSettings>() = UPhalanxSettings();
	const FGame Game;
	UMassEntityConfigAsset* Config = NewObject<UMassEntityConfigAsset>();
	UPhalanxAgentTrait* Trait = NewObject<UPhalanxAgentTrait>(Config);
	Config->GetMutableConfig().AddTrait(*Trait);
	Trait->Look.Body.Mesh = LoadObject<UStaticMesh>(nullptr, TEXT("/Engine/BasicShapes/Cylinder.Cylinder"));
	Trait->Look.Body.Material = LoadObject<UMaterialInterface>(nullptr, TEXT("/Engine/BasicShapes/BasicShapeMaterial.BasicShapeMaterial"));
	Trait->Look.Body.Transform = FTransform(FRotator::ZeroRotator, FVector(0, 0, 90), FVector(0.8, 0.8, 1.8));
	Trait->Settings.Health = 50;
	Trait->Settings.Weapons.AddDefaulted_GetRef();

	for (const int32 Team : {0, 1})
	{
		const double X = Team == 0 ? -1500 : 1500;
		FAgents Agents;
		FPhalanxSquad Squad;
		FPhalanxMarchSettings March;
		March.bAttack = true;
		check(UPhalanxAgentLibrary::SpawnAgentsFromConfig(Game.World, Config, UPhalanxAgentLibrary::MakeGridLocations(FVector(X, 0, 0)), FVector::ZeroVector, Team, 0, Agents));
		check(UPhalanxSquadLibrary::FormSquad(Game.World, Agents, {}, {}, Squad) && UPhalanxSquadLibrary::MarchSquads(Game.World, {Squad}, {FVector(-X, 0, 0)}, March));
	}
	Game.Frame();
	const std::vector Armies = Game.Drawers(Trait->Look.Body.Mesh);
	check(Armies.size() == 2 && Armies[0]->StandInShown.size() == 100 && Armies[1]->StandInShown.size() == 100);
	check(Armies[0]->StandInMaterial == Trait->Look.Body.Material && Armies[0]->StandInColor.Z > 0.5 && Armies[1]->StandInColor.X > 0.5);
	check(Game.RunUntil([&] { return Armies[0]->StandInShown.size() < 80 && Armies[1]->StandInShown.size() < 80; }) && Game.Tick() < 30 * 30);
}
