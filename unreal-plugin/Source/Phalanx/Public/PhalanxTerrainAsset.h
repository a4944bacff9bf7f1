#pragma once

#include "CoreMinimal.h"
#include "Engine/DataAsset.h"
#include "PhalanxTerrainTypes.h"
#include "PhalanxTerrainAsset.generated.h"

/** Terrain that a Phalanx Terrain Actor has baked in the editor. Every peer loads the same bytes from it. */
UCLASS(BlueprintType)
class PHALANX_API UPhalanxTerrainAsset : public UDataAsset
{
	GENERATED_BODY()

public:
	/** What was baked. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Phalanx")
	FPhalanxTerrain Terrain;

	/** The cells in which the bake found no ground at all. They are walls. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Phalanx")
	int32 MissedCells = 0;
};
