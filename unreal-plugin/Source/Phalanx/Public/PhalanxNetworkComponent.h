#pragma once

#include "Components/ActorComponent.h"
#include "CoreMinimal.h"
#include "PhalanxNetworkComponent.generated.h"

class FPhalanxSimulation;
class UPhalanxSubsystem;
enum class EPhalanxWait : uint8;
struct FPhalanxLink;

DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(FPhalanxDesyncDelegate, int32, Peer, int32, SimulationTick);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FPhalanxDroppedDelegate, const FString&, Reason);

/**
 * Put one on the player controller, and turn on Network Mode in the project settings.
 * It carries commands between its player and the server, and brings a player in by a snapshot at any time, while the others play on.
 */
UCLASS(ClassGroup = Phalanx, meta = (BlueprintSpawnableComponent))
class PHALANX_API UPhalanxNetworkComponent : public UActorComponent
{
	GENERATED_BODY()

public:
	UPhalanxNetworkComponent();

	virtual void TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction) override;

	/** Starts time. Until then, the server's changes apply at once. */
	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Phalanx")
	bool StartMatch();

	/** Sends this player a snapshot, which puts it back in step. */
	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Phalanx")
	void Resync();

	/** This player's number in the match, or -1 until it has joined. The server's own is 0. */
	UFUNCTION(BlueprintPure, Category = "Phalanx")
	int32 GetPeer() const;

	/** The ticks from a command to its effect. Below the round trip between two players, the match stutters. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "120"))
	int32 InputDelay = 4;

	/** Starts the match as soon as the first player is there. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bAutoStart = true;

	/** How long the first tick waits for this player to reach the server's map and get its snapshot. One who takes longer joins late. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ForceUnits = "s"))
	float StartTimeout = 30.f;

	/** Answers a desync with Resync. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bAutoResync = true;

	/** This player's simulation differed from the server's after a tick. It fires on both. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx")
	FPhalanxDesyncDelegate OnDesync;

	/** The match goes on without this player, who is still connected. It fires on both. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx")
	FPhalanxDroppedDelegate OnDropped;

protected:
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

private:
	friend class FPhalanxSimulation;

	UFUNCTION(Server, Reliable)
	void ServerReceive(const TArray<uint8>& Chunk);

	UFUNCTION(Client, Reliable)
	void ClientReceive(const TArray<uint8>& Chunk);

	UFUNCTION(Client, Reliable)
	void ClientDropped(const FString& Reason);

	/** Whether a remote player of this server is within its StartTimeout, and has yet to be admitted or may still be joining. */
	static bool IsAnyPlayerExpected(const UWorld& World, bool bAnyJoining, double SecondsWaited);
	bool IsExpected(bool bAnyJoining) const;

	/** Null outside network mode. It starts afresh when seamless travel has brought the component to another world. */
	FPhalanxSimulation* Attach(EPhalanxWait Wait);

	void Receive(const TArray<uint8>& Chunk);
	void Supervise();
	void TickServer(FPhalanxSimulation& Simulation);
	void Send(FPhalanxSimulation& Simulation, float DeltaTime);
	void Leave(FPhalanxSimulation& Simulation);
	void Drop(FPhalanxSimulation& Simulation, const FString& Reason);
	bool IsServer() const;

	TSharedPtr<FPhalanxLink> Link;
	TWeakObjectPtr<UPhalanxSubsystem> Subsystem;
};
