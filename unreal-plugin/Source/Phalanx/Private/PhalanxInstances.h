#pragma once

#include "CoreMinimal.h"
#include "PhalanxLook.h"
#include "UObject/WeakObjectPtrTemplates.h"

class AActor;
class UInstancedStaticMeshComponent;

/** One instanced mesh component, kept equal to an array of transforms. Instances only come and go at the end, so none is renumbered. */
class FPhalanxInstances
{
public:
	/** Whether there is a component. The game may destroy it with its actor. */
	bool Exists() const { return Component.IsValid(); }
	void Create(AActor& Actor, const FPhalanxMesh& Mesh, int32 FloatsPerInstance);
	void Destroy();
	void SetColor(FName Parameter, const FLinearColor& Color);

	/** Sends Transforms, which are relative to the origin so that floats can hold them. */
	void UploadTransforms(const FVector& Origin);
	void UploadData(int32 Index, TConstArrayView<float> Data);

	/** Ends a frame's uploads. */
	void Submit(bool bMarkRenderStateDirty);

	TArray<FTransform> Transforms;

private:
	TWeakObjectPtr<UInstancedStaticMeshComponent> Component;
	int32 InstanceCount = 0;
	bool bChanged = false;
};
