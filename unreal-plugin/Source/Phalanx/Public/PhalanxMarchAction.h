#pragma once

#include "CoreMinimal.h"
#include "PhalanxAsyncAction.h"
#include "PhalanxOrderSettings.h"
#include "PhalanxTypes.h"
#include "PhalanxMarchAction.generated.h"

namespace phx
{
class MarchWatch;
}

DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(FPhalanxMarchDelegate, const TArray<FPhalanxSquad>&, ArrivedSquads, const TArray<FPhalanxSquad>&, OtherSquads);

/** Orders a march, and waits until it has ended for every squad. Cancelling ends the wait, but not the march. */
UCLASS()
class PHALANX_API UPhalanxMarchAction : public UPhalanxAsyncAction
{
	GENERATED_BODY()

public:
	/**
	 * Orders a march, and waits until it has ended for every squad.
	 * @param Goals One center for each squad, or that of one line in which all draw up side by side.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (BlueprintInternalUseOnly = "true", WorldContext = "WorldContextObject", DisplayName = "March Squads To (Async)"))
	static UPhalanxMarchAction* MarchSquadsTo(const UObject* WorldContextObject, const TArray<FPhalanxSquad>& Squads, const TArray<FVector>& Goals, FPhalanxMarchSettings Settings);

	/** The other squads were stuck, cut off, given another order, disbanded or wiped out. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx")
	FPhalanxMarchDelegate OnCompleted;

	/** The march was refused. The subsystem's Get Last Failure says why. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx")
	FPhalanxMarchDelegate OnFailed;

protected:
	virtual bool Start(FPhalanxSimulation& Simulation) override;
	virtual void Observe(FPhalanxSimulation& Simulation, const phx::Events& Events) override;
	virtual EProgress Poll(FPhalanxSimulation& Simulation) override;
	virtual bool Recover(FPhalanxSimulation& Simulation) override;
	virtual void Broadcast(bool bCompleted) override;

private:
	TArray<FPhalanxSquad> Marchers;
	TArray<FVector> Centers;
	FPhalanxMarchSettings March;
	TSharedPtr<phx::MarchWatch> Watch;
};
