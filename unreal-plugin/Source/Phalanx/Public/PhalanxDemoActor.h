#pragma once

#include "CoreMinimal.h"
#include "GameFramework/Actor.h"
#include "PhalanxAgentSettings.h"
#include "PhalanxTypes.h"
#include "PhalanxDemoActor.generated.h"

class UInstancedStaticMeshComponent;
class UMaterialInterface;
class UStaticMesh;

/** Drop it on the floor of a level and press Play: two armies of squads fight, again and again. Not for network mode. */
UCLASS()
class PHALANX_API APhalanxDemoActor : public AActor
{
	GENERATED_BODY()

public:
	APhalanxDemoActor();

	virtual void Tick(float DeltaSeconds) override;

	/** If off, one army marches to and fro instead, in a grid, a circle and a wedge by turns. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Phalanx")
	bool bBattle = true;

	/** The size of each army. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Phalanx", meta = (ClampMin = "1", ClampMax = "200000"))
	int32 Count = 200;

	/** How far apart the armies start, or how far the one marches, along the actor's X axis. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000", ForceUnits = "cm"))
	float Distance = 3000.f;

	/** Bakes the terrain 100 m to each side first, so that the army follows the level. Otherwise it walks at the actor's height. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Phalanx")
	bool bBakeTerrain = false;

	/** What each soldier is like. For a battle he gets health and a sword or a bow, unless he has his own. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Phalanx")
	FPhalanxAgentSettings Settings;

	/** Its mesh is that of the soldiers: 100 cm across, with the pivot in the middle. It holds their instances only without a battle. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Phalanx")
	TObjectPtr<UInstancedStaticMeshComponent> Meshes;

	/** The soldiers. */
	UPROPERTY(Transient, BlueprintReadOnly, Category = "Phalanx")
	TArray<FPhalanxAgent> Army;

	/** The marches that have ended. */
	UPROPERTY(Transient, BlueprintReadOnly, Category = "Phalanx")
	int32 MarchCount = 0;

	/** The battles that one army has won. */
	UPROPERTY(Transient, BlueprintReadOnly, Category = "Phalanx")
	int32 BattleCount = 0;

protected:
	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

private:
	void BeginBattles();
	void RegisterLooks();
	void Deploy(int32 Team);
	FPhalanxAgentSettings Arm(int32 Team, bool bArcher) const;
	FName GetLookName(bool bArcher) const;
	FVector GetBodyScale() const;
	void FormUp();
	FVector GetHeading() const;
	TArray<FTransform> GetInstances() const;

	UFUNCTION()
	void HandleFormed(const TArray<FPhalanxAgent>& ValidAgents, const TArray<FVector>& Locations);

	UFUNCTION()
	void HandleMarched(const TArray<FPhalanxAgent>& ArrivedAgents, const TArray<FPhalanxAgent>& OtherAgents);

	UFUNCTION()
	void HandleSquadsMarched(const TArray<FPhalanxSquad>& ArrivedSquads, const TArray<FPhalanxSquad>& OtherSquads);

	UFUNCTION()
	void HandleSimulationTick(int32 SimulationTick);

	UPROPERTY()
	TObjectPtr<UStaticMesh> ArcherMesh;

	UPROPERTY()
	TObjectPtr<UStaticMesh> ArrowMesh;

	UPROPERTY()
	TObjectPtr<UMaterialInterface> ShapeMaterial;

	/** By team. */
	TArray<FPhalanxSquad> Squads[2];
	bool bHasTerrain = false;
};
