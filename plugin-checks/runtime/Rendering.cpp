// The bodies of instanced meshes and textures.
#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/Texture2D.h"
#include "RHITypes.h"
#include "StandIn.h"

static std::vector<TFunction<void()>> RenderCommands;

void StandIn::Render()
{
	for (const TFunction<void()>& Command : std::exchange(RenderCommands, {}))
	{
		Command();
	}
}

FTransform UInstancedStaticMeshComponent::Store(const FTransform& Transform, bool bWorldSpace) const
{
	// A collision body for each instance would cost more than the simulation.
	check(IsInGameThread() && !bStandInGarbage && !bCollides && Mobility == EComponentMobility::Movable);

	// The renderer holds an instance in floats, relative to its component.
	const FVector Local = Transform.GetLocation() - (bWorldSpace ? GetComponentTransform().GetLocation() : FVector::ZeroVector);
	FTransform Stored = Transform;
	Stored.SetLocation(FVector(static_cast<float>(Local.X), static_cast<float>(Local.Y), static_cast<float>(Local.Z)));
	return Stored;
}

void UInstancedStaticMeshComponent::MarkRenderStateDirty()
{
	check(IsInGameThread() && bStandInRegistered && Mesh != nullptr);
	StandInShown = Instances;
	for (FStandInInstance& Instance : StandInShown)
	{
		Instance.Transform = Instance.Transform * GetComponentTransform();
	}
}

TArray<int32> UInstancedStaticMeshComponent::AddInstances(const TArray<FTransform>& InstanceTransforms, bool bShouldReturnIndices, bool bWorldSpace)
{
	for (const FTransform& Transform : InstanceTransforms)
	{
		Instances.push_back({Store(Transform, bWorldSpace), std::vector<float>(FloatCount)});
	}
	return {};
}

bool UInstancedStaticMeshComponent::RemoveInstances(const TArray<int32>& InstancesToRemove, bool bInstanceArrayAlreadySortedInReverseOrder)
{
	// How the others would be renumbered differs between versions, so only the last may go.
	for (const int32 Index : InstancesToRemove)
	{
		check(IsInGameThread() && static_cast<size_t>(Index) + 1 == Instances.size());
		Instances.pop_back();
	}
	return true;
}

bool UInstancedStaticMeshComponent::BatchUpdateInstancesTransforms(int32 StartInstanceIndex, const TArray<FTransform>& NewInstancesTransforms, bool bWorldSpace, bool bMarkRenderStateDirty, bool bTeleport)
{
	++StandInTransformUploads;
	for (int32 Index = 0; Index < NewInstancesTransforms.Num(); ++Index)
	{
		Instances.at(StartInstanceIndex + Index).Transform = Store(NewInstancesTransforms[Index], bWorldSpace);
	}
	bMarkRenderStateDirty ? MarkRenderStateDirty() : void();
	return true;
}

bool UInstancedStaticMeshComponent::SetCustomData(int32 InstanceIndex, TArrayView<const float> CustomDataFloats, bool bMarkRenderStateDirty)
{
	check(IsInGameThread() && CustomDataFloats.Num() == FloatCount);
	++StandInDataUploads;
	Instances.at(InstanceIndex).Data.assign(CustomDataFloats.begin(), CustomDataFloats.end());
	bMarkRenderStateDirty ? MarkRenderStateDirty() : void();
	return true;
}

bool UInstancedStaticMeshComponent::GetInstanceTransform(int32 InstanceIndex, FTransform& OutInstanceTransform, bool bWorldSpace) const
{
	if (static_cast<size_t>(InstanceIndex) >= Instances.size())
	{
		return false;
	}
	OutInstanceTransform = Instances[InstanceIndex].Transform * (bWorldSpace ? GetComponentTransform() : FTransform());
	return true;
}

UTexture2D* UTexture2D::CreateTransient(int32 InSizeX, int32 InSizeY, EPixelFormat InFormat)
{
	// The engine leaves the pixels as it finds them.
	UTexture2D* Texture = NewObject<UTexture2D>();
	Texture->StandInPixels.assign(static_cast<size_t>(InSizeX) * InSizeY, 77);
	return Texture;
}

void UTexture2D::UpdateTextureRegions(int32 MipIndex, uint32 NumRegions, const FUpdateTextureRegion2D* Regions, uint32 SrcPitch, uint32 SrcBpp, uint8* SrcData, const TFunction<void(uint8*, const FUpdateTextureRegion2D*)>& DataCleanupFunc)
{
	check(IsInGameThread() && bHasResource && !SRGB && NumRegions == 1 && SrcBpp == 1);
	++StandInUploads;
	RenderCommands.emplace_back([=, this]
	{
		check(Regions->Width == SrcPitch && static_cast<size_t>(Regions->Width) * Regions->Height == StandInPixels.size());
		std::copy_n(SrcData, StandInPixels.size(), StandInPixels.begin());
		DataCleanupFunc(SrcData, Regions);
	});
}
