#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "PhalanxLook.h"
#include "PhalanxTypes.h"
#include "PhalanxDrawingLibrary.generated.h"

class UTexture2D;

/** What this peer shows. None of it changes the simulation or travels. */
UCLASS()
class PHALANX_API UPhalanxDrawingLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** Names a look for Spawn Agents With Look, or replaces it. Call it on every peer. A config needs none, since its trait has a look. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Drawing", meta = (WorldContext = "WorldContextObject"))
	static void RegisterLook(const UObject* WorldContextObject, FName LookName, FPhalanxLook Look);

	/** Marks these agents as selected in their instances' data, and all others as not. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Drawing", meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "Agents"))
	static void SetSelectedAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents);

	/** What Set Selected Agents was last given. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Drawing", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxAgent> GetSelectedAgents(const UObject* WorldContextObject);

	/** Replaces a team's color from the project settings. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Drawing", meta = (WorldContext = "WorldContextObject"))
	static void SetTeamColor(const UObject* WorldContextObject, int32 Team, FLinearColor Color);

	/** Draws only the agents and projectiles that this team's fog does not hide, and puts that fog in the fog texture. -1, as at first, sees everything. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Drawing", meta = (WorldContext = "WorldContextObject"))
	static bool SetViewingTeam(const UObject* WorldContextObject, int32 Team);

	/** Makes a texture that follows the viewing team's fog, in place of any earlier one. It has a pixel for each cell, with U along X: 0 is hidden, 0.5 explored and 1 visible. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Drawing", meta = (WorldContext = "WorldContextObject"))
	static UTexture2D* CreateFogTexture(const UObject* WorldContextObject, FVector Center, int32 Columns = 256, int32 Rows = 256);

	/** What the fog texture covers in the level, so that UV is (position - Corner) / Size. It changes with the fog's cell size. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Drawing", meta = (WorldContext = "WorldContextObject"))
	static bool GetFogTextureBounds(const UObject* WorldContextObject, FVector& Corner, FVector2D& Size);
};
