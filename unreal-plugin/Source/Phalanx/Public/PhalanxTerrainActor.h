#pragma once

#include "CoreMinimal.h"
#include "GameFramework/Actor.h"
#include "PhalanxFormationTypes.h"
#include "PhalanxTerrainActor.generated.h"

class UPhalanxTerrainAsset;

/** Bakes the box around it into an asset in the editor, and loads that asset before any actor begins play. */
UCLASS()
class PHALANX_API APhalanxTerrainActor : public AActor
{
	GENERATED_BODY()

public:
	APhalanxTerrainActor();

	virtual void PostInitializeComponents() override;

	/** Traces the box into the asset, which you then save. Under World Partition it loads the level tile by tile. */
	UFUNCTION(BlueprintCallable, CallInEditor, Category = "Phalanx")
	void BakeIntoAsset();

	/** A Data Asset of the class Phalanx Terrain Asset. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Phalanx")
	TObjectPtr<UPhalanxTerrainAsset> Asset;

	/** The box, and what counts as ground in it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FPhalanxBakeSettings Settings;

	/** Turn this off to call Set Origin first, and then Load Terrain. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Phalanx")
	bool bLoadAtStart = true;
};
