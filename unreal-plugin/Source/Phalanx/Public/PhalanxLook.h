#pragma once

#include "CoreMinimal.h"
#include "PhalanxLook.generated.h"

class UMaterialInterface;
class UStaticMesh;

/** What an agent is seen to do. */
UENUM(BlueprintType)
enum class EPhalanxClip : uint8
{
	Idle,
	Walk,
	Run,
	/** A blow or a shot, from its wind-up through its release. It plays once. */
	WindUp,
	/** It plays once. */
	Hit,
	/** It plays once, and rests on its last frame. */
	Dying
};

/** One animation in a vertex-animation texture. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxClipFrames
{
	GENERATED_BODY()

	/** Its first frame in the texture. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0"))
	int32 StartFrame = 0;

	/** Its last frame. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0"))
	int32 EndFrame = 0;

	/** Scales how fast it plays. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0.01", ClampMax = "100"))
	float PlayRate = 1.f;

	/** For a walk or a run: the speed at which its feet do not slide. The rate then follows the agent. 0 keeps the rate. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "100000", ForceUnits = "cm/s"))
	float Speed = 0.f;
};

/** A mesh that is drawn as instances. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxMesh
{
	GENERATED_BODY()

	/** It should face along X. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	TObjectPtr<UStaticMesh> Mesh;

	/** Replaces its first material. It needs Used With Instanced Static Meshes. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	TObjectPtr<UMaterialInterface> Material;

	/** From the mesh to the agent's feet, or to the projectile. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FTransform Transform;

	/** Shadows can cost as much as the meshes themselves. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bCastShadow = true;
};

/** What Phalanx draws for one kind of agent. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxLook
{
	GENERATED_BODY()

	/** The agent itself. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FPhalanxMesh Body;

	/** For each weapon, what it launches. The last one also serves the later weapons. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	TArray<FPhalanxMesh> Projectiles;

	/** The vector parameter of the materials that gets the team's color, if they have it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FName TeamColorParameter = TEXT("Color");

	/** The animations, for a vertex-animation material. One that is missing plays as Idle. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	TMap<EPhalanxClip, FPhalanxClipFrames> Clips;

	/** The frames in a second, as the animations were baked. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "1", ClampMax = "1000"))
	float SampleRate = 30.f;

	/** From this speed on, it runs. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "100000", ForceUnits = "cm/s"))
	float RunSpeed = 400.f;
};
