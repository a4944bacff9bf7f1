#include "PhalanxDemoActor.h"

#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/StaticMesh.h"
#include "Materials/MaterialInterface.h"
#include "PhalanxAgentLibrary.h"
#include "PhalanxFormationAction.h"
#include "PhalanxMoveAction.h"
#include "PhalanxQueryLibrary.h"
#include "PhalanxSubsystem.h"
#include "PhalanxTerrainLibrary.h"
#include "UObject/ConstructorHelpers.h"

APhalanxDemoActor::APhalanxDemoActor()
{
	PrimaryActorTick.bCanEverTick = true;
	Settings.HalfHeight = 90.f;

	static ConstructorHelpers::FObjectFinder<UStaticMesh> Cylinder(TEXT("/Engine/BasicShapes/Cylinder.Cylinder"));
	static ConstructorHelpers::FObjectFinder<UStaticMesh> Cone(TEXT("/Engine/BasicShapes/Cone.Cone"));
	static ConstructorHelpers::FObjectFinder<UStaticMesh> Cube(TEXT("/Engine/BasicShapes/Cube.Cube"));
	static ConstructorHelpers::FObjectFinder<UMaterialInterface> Material(TEXT("/Engine/BasicShapes/BasicShapeMaterial.BasicShapeMaterial"));
	ArcherMesh = Cone.Object;
	ArrowMesh = Cube.Object;
	ShapeMaterial = Material.Object;

	Meshes = CreateDefaultSubobject<UInstancedStaticMeshComponent>(TEXT("Meshes"));
	Meshes->SetStaticMesh(Cylinder.Object);
	Meshes->SetMobility(EComponentMobility::Movable);
	Meshes->SetCollisionEnabled(ECollisionEnabled::NoCollision);
	Meshes->SetCanEverAffectNavigation(false);
	SetRootComponent(Meshes);
}

void APhalanxDemoActor::BeginPlay()
{
	Super::BeginPlay();

	bHasTerrain = bBakeTerrain && UPhalanxTerrainLibrary::BakeTerrain(this, GetActorLocation(), FPhalanxBakeSettings());
	if (bBattle)
	{
		BeginBattles();
		return;
	}

	FPhalanxAgentSettings Soldier = Settings;
	Soldier.bLockZ = !bHasTerrain;
	const TArray<FVector> Locations = UPhalanxAgentLibrary::MakeGridLocations(GetActorLocation(), Count, 3.f * Soldier.Radius);
	UPhalanxAgentLibrary::SpawnAgents(this, Soldier, Locations, GetHeading(), 0, Army);
	Meshes->AddInstances(GetInstances(), false, true);
	FormUp();
}

void APhalanxDemoActor::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	if (EndPlayReason == EEndPlayReason::Destroyed || EndPlayReason == EEndPlayReason::RemovedFromWorld)
	{
		UPhalanxAgentLibrary::RemoveAgents(this, Army);
	}
	if (UPhalanxSubsystem* Subsystem = UPhalanxSubsystem::Find(this))
	{
		Subsystem->OnSimulationTick.RemoveAll(this);
	}
	Army.Reset();
	Super::EndPlay(EndPlayReason);
}

void APhalanxDemoActor::Tick(float DeltaSeconds)
{
	Super::Tick(DeltaSeconds);
	if (!bBattle && !Army.IsEmpty())
	{
		Meshes->BatchUpdateInstancesTransforms(0, GetInstances(), true, true, false);
	}
}

FVector APhalanxDemoActor::GetBodyScale() const
{
	return FVector(Settings.Radius, Settings.Radius, FMath::Max(Settings.HalfHeight, Settings.Radius)) * 0.02;
}

TArray<FTransform> APhalanxDemoActor::GetInstances() const
{
	const FVector Scale = GetBodyScale();
	TArray<FTransform> Instances = UPhalanxQueryLibrary::GetAgentTransforms(this, Army);
	for (FTransform& Instance : Instances)
	{
		Instance.SetLocation(Instance.GetLocation() + FVector(0.0, 0.0, 50.0 * Scale.Z));
		Instance.SetScale3D(Instance.GetScale3D() * Scale);
	}
	return Instances;
}

FVector APhalanxDemoActor::GetHeading() const
{
	return GetActorForwardVector() * (MarchCount % 2 == 0 ? 1.0 : -1.0);
}

void APhalanxDemoActor::FormUp()
{
	const FVector Center = GetActorLocation() + GetHeading() * (Distance / 2.0);
	FPhalanxVisualization Visualization;
	Visualization.bDrawSlots = true;
	const auto Turned = [this](auto Shape)
	{
		Shape.Direction = GetHeading();
		Shape.Spacing = FVector2D(3.0 * Settings.Radius, 3.0 * Settings.Radius);
		return Shape;
	};

	UPhalanxFormationAction* Action =
		MarchCount % 3 == 0 ? UPhalanxFormationAction::GenerateGridFormation(this, Army, Center, Turned(FPhalanxGridShape()), Visualization) :
		MarchCount % 3 == 1 ? UPhalanxFormationAction::GenerateCircularFormation(this, Army, Center, Turned(FPhalanxCircleShape()), Visualization) :
		UPhalanxFormationAction::GenerateTriangleFormation(this, Army, Center, Turned(FPhalanxTriangleShape()), Visualization);
	if (Action)
	{
		Action->OnCompleted.AddDynamic(this, &APhalanxDemoActor::HandleFormed);
		Action->Activate();
	}
}

void APhalanxDemoActor::HandleFormed(const TArray<FPhalanxAgent>& ValidAgents, const TArray<FVector>& Locations)
{
	FPhalanxMoveSettings Move;
	Move.AcceptanceRadius = 20.f;
	Move.Facing = GetHeading();
	if (UPhalanxMoveAction* Action = UPhalanxMoveAction::MoveAgentsTo(this, ValidAgents, Locations, Move))
	{
		Action->OnCompleted.AddDynamic(this, &APhalanxDemoActor::HandleMarched);
		Action->Activate();
	}
}

void APhalanxDemoActor::HandleMarched(const TArray<FPhalanxAgent>& ArrivedAgents, const TArray<FPhalanxAgent>& OtherAgents)
{
	++MarchCount;
	FormUp();
}
