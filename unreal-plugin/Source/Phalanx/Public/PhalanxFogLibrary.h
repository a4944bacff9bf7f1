#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "PhalanxTypes.h"
#include "PhalanxFogLibrary.generated.h"

/** What a team knows of a place. */
UENUM(BlueprintType)
enum class EPhalanxVisibility : uint8
{
	/** It has never seen it. */
	Hidden,
	/** It has seen it, but does not now. */
	Explored,
	Visible
};

/** How a world's fog works. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxFogSettings
{
	GENERATED_BODY()

	/** The side of a cell. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "50", ClampMax = "10000", ForceUnits = "cm"))
	float CellSize = 200.f;

	/** The time between updates. 0 is every tick. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "60", ForceUnits = "s"))
	float Interval = 0.4f;

	/** Whether walls, obstacles and buildings hide what is behind them, unless they are see-through. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bWallsHide = true;

	/** Whether hills and cliffs do. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bHeightsHide = true;

	/** A cell is seen if a point this far above its center is. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "10000", ForceUnits = "cm"))
	float TargetHeight = 80.f;

	/** Agents take and keep only targets that their team sees. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bLimitsTargets = false;
};

/** The fog of war as simulated state. Set Viewing Team and Create Fog Texture show it. */
UCLASS()
class PHALANX_API UPhalanxFogLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** Starts or changes the fog of war. Agents lift it as far as their Vision. A new cell size starts it anew. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Fog", meta = (WorldContext = "WorldContextObject"))
	static bool SetFog(const UObject* WorldContextObject, FPhalanxFogSettings Settings);

	/** Ends the fog of war, and forgets what was explored. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Fog", meta = (WorldContext = "WorldContextObject"))
	static bool ClearFog(const UObject* WorldContextObject);

	/** Gives whether there is fog, and its settings. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Fog", meta = (WorldContext = "WorldContextObject"))
	static bool GetFogSettings(const UObject* WorldContextObject, FPhalanxFogSettings& Settings);

	/** Lets one team see what another's agents do, or ends that. It works one way only. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Fog", meta = (WorldContext = "WorldContextObject"))
	static bool ShareVision(const UObject* WorldContextObject, int32 FromTeam, int32 ToTeam, bool bShared = true);

	/** Lifts a team's fog from a circle for some seconds. With 0 it is only explored. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Fog", meta = (WorldContext = "WorldContextObject"))
	static bool RevealArea(const UObject* WorldContextObject, int32 Team, FVector Center, float Radius = 1000.f, float Duration = 5.f);

	/** What a team knows of a place. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Fog", meta = (WorldContext = "WorldContextObject"))
	static EPhalanxVisibility GetVisibility(const UObject* WorldContextObject, int32 Team, FVector Location);

	/** Whether a team's fog shows an agent. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Fog", meta = (WorldContext = "WorldContextObject"))
	static bool IsAgentVisible(const UObject* WorldContextObject, int32 Team, FPhalanxAgent Agent);
};
