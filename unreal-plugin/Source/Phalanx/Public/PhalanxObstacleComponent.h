#pragma once

#include "Components/SceneComponent.h"
#include "CoreMinimal.h"
#include "PhalanxTerrainTypes.h"
#include "PhalanxObstacleComponent.generated.h"

/** A box that agents route around while its actor is in play. In network mode, the server's counts. */
UCLASS(ClassGroup = Phalanx, meta = (BlueprintSpawnableComponent))
class PHALANX_API UPhalanxObstacleComponent : public USceneComponent
{
	GENERATED_BODY()

public:
	/** Opens or closes it, as a gate. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx")
	void SetBlocking(bool bNewBlocking);

	/** Call this after it has moved or changed its size. It does not follow by itself, since each change repairs routes. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx")
	void UpdateObstacle();

	/** Half its size in cm, before its scale. The default fits Unreal's basic cube. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "1", ClampMax = "2000000"))
	FVector2D Extent = FVector2D(50.0, 50.0);

	/** Whether it is in the way. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Phalanx")
	bool bBlocking = true;

	/** Whom it lets through while it blocks. Call Update Obstacle after a change. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FPhalanxPassage Passage;

protected:
	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

private:
	void Place(bool bPresent);

	bool bAdded = false;
};
