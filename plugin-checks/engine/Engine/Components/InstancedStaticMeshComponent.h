#pragma once

#include "Components/SceneComponent.h"

class UMaterialInterface;
class UStaticMesh;

/** It is not thread-safe, and shows a change only once its render state was marked dirty. */
class UInstancedStaticMeshComponent : public USceneComponent
{
public:
	struct FStandInInstance
	{
		FTransform Transform;
		std::vector<float> Data;
	};

	virtual bool SetStaticMesh(UStaticMesh* NewMesh) { Mesh = NewMesh; return true; }
	TObjectPtr<UStaticMesh> GetStaticMesh() const { return Mesh; }
	virtual void SetMaterial(int32 ElementIndex, UMaterialInterface* Material) { StandInMaterial = Material; }
	void SetVectorParameterValueOnMaterials(const FName& ParameterName, const FVector ParameterValue) { StandInColor = ParameterValue; }
	virtual void SetCollisionEnabled(ECollisionEnabled::Type NewType) { bCollides = NewType != ECollisionEnabled::NoCollision; }
	void SetCastShadow(bool NewCastShadow) {}
	void SetNumCustomDataFloats(int32 InNumCustomDataFloats) { check(Instances.empty()); FloatCount = InNumCustomDataFloats; }
	void MarkRenderStateDirty();

	virtual TArray<int32> AddInstances(const TArray<FTransform>& InstanceTransforms, bool bShouldReturnIndices, bool bWorldSpace);
	virtual bool RemoveInstances(const TArray<int32>& InstancesToRemove, bool bInstanceArrayAlreadySortedInReverseOrder);
	virtual bool BatchUpdateInstancesTransforms(int32 StartInstanceIndex, const TArray<FTransform>& NewInstancesTransforms, bool bWorldSpace, bool bMarkRenderStateDirty, bool bTeleport);
	virtual bool SetCustomData(int32 InstanceIndex, TArrayView<const float> CustomDataFloats, bool bMarkRenderStateDirty);
	bool GetInstanceTransform(int32 InstanceIndex, FTransform& OutInstanceTransform, bool bWorldSpace) const;

	/** What is on the screen, in the level's coordinates. */
	std::vector<FStandInInstance> StandInShown;
	UMaterialInterface* StandInMaterial = nullptr;
	FVector StandInColor = FVector::ZeroVector;
	int32 StandInTransformUploads = 0;
	int32 StandInDataUploads = 0;

private:
	FTransform Store(const FTransform& Transform, bool bWorldSpace) const;

	std::vector<FStandInInstance> Instances;
	UStaticMesh* Mesh = nullptr;
	int32 FloatCount = 0;
	bool bCollides = true;
};
