#pragma once

#include "CoreMinimal.h"
#include "MassEntityQuery.h"
#include "MassObserverProcessor.h"
#include "MassProcessor.h"
#include "PhalanxProcessors.generated.h"

/** Spawns agents for new entities, at their transforms. */
UCLASS()
class PHALANX_API UPhalanxAddObserver : public UMassObserverProcessor
{
	GENERATED_BODY()

public:
	UPhalanxAddObserver();

protected:
	virtual void ConfigureQueries(const TSharedRef<FMassEntityManager>& EntityManager) override;
	virtual void Execute(FMassEntityManager& EntityManager, FMassExecutionContext& Context) override;

private:
	FMassEntityQuery EntityQuery;
};

/** Removes the agents of entities that the game destroys. */
UCLASS()
class PHALANX_API UPhalanxRemoveObserver : public UMassObserverProcessor
{
	GENERATED_BODY()

public:
	UPhalanxRemoveObserver();

protected:
	virtual void ConfigureQueries(const TSharedRef<FMassEntityManager>& EntityManager) override;
	virtual void Execute(FMassEntityManager& EntityManager, FMassExecutionContext& Context) override;

private:
	FMassEntityQuery EntityQuery;
};

/** Passes on FPhalanxChangesFragment, and the transforms of host-driven entities. */
UCLASS()
class PHALANX_API UPhalanxPushProcessor : public UMassProcessor
{
	GENERATED_BODY()

public:
	UPhalanxPushProcessor();

protected:
	virtual void ConfigureQueries(const TSharedRef<FMassEntityManager>& EntityManager) override;
	virtual void Execute(FMassEntityManager& EntityManager, FMassExecutionContext& Context) override;

private:
	FMassEntityQuery EntityQuery;
};

/** Writes interpolated transforms in parallel, and skips agents at rest. It runs after Mass's movement, and overrules it. */
UCLASS()
class PHALANX_API UPhalanxTransformProcessor : public UMassProcessor
{
	GENERATED_BODY()

public:
	UPhalanxTransformProcessor();

protected:
	virtual void ConfigureQueries(const TSharedRef<FMassEntityManager>& EntityManager) override;
	virtual void Execute(FMassEntityManager& EntityManager, FMassExecutionContext& Context) override;

private:
	FMassEntityQuery EntityQuery;
};
