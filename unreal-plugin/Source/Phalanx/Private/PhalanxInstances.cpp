#include "PhalanxInstances.h"

#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/StaticMesh.h"
#include "GameFramework/Actor.h"
#include "Materials/MaterialInterface.h"

void FPhalanxInstances::Create(AActor& Actor, const FPhalanxMesh& Mesh, int32 FloatsPerInstance)
{
	UInstancedStaticMeshComponent* Created = NewObject<UInstancedStaticMeshComponent>(&Actor);
	Created->SetMobility(EComponentMobility::Movable);
	Created->SetCollisionEnabled(ECollisionEnabled::NoCollision);
	Created->SetCanEverAffectNavigation(false);
	Created->SetCastShadow(Mesh.bCastShadow);
	Created->SetStaticMesh(Mesh.Mesh);
	if (Mesh.Material)
	{
		Created->SetMaterial(0, Mesh.Material);
	}
	Created->SetNumCustomDataFloats(FloatsPerInstance);
	Actor.AddInstanceComponent(Created);
	Created->RegisterComponent();
	Component = Created;
	InstanceCount = 0;
}

void FPhalanxInstances::Destroy()
{
	if (Exists())
	{
		Component->DestroyComponent();
	}
	Component.Reset();
}

void FPhalanxInstances::SetColor(FName Parameter, const FLinearColor& Color)
{
	if (Exists() && !Parameter.IsNone())
	{
		Component->SetVectorParameterValueOnMaterials(Parameter, FVector(Color.R, Color.G, Color.B));
	}
}

void FPhalanxInstances::UploadTransforms(const FVector& Origin)
{
	if (InstanceCount == 0 && Transforms.IsEmpty())
	{
		return;
	}
	if (Component->GetComponentTransform().GetLocation() != Origin)
	{
		Component->SetWorldTransform(FTransform(FRotator::ZeroRotator, Origin));
	}

	if (InstanceCount < Transforms.Num())
	{
		Component->AddInstances(TArray<FTransform>(Transforms.GetData() + InstanceCount, Transforms.Num() - InstanceCount), false, false);
	}
	else if (InstanceCount > Transforms.Num())
	{
		TArray<int32> Surplus;
		for (int32 Index = InstanceCount - 1; Index >= Transforms.Num(); --Index)
		{
			Surplus.Add(Index);
		}
		Component->RemoveInstances(Surplus, true);
	}
	InstanceCount = Transforms.Num();
	if (InstanceCount > 0)
	{
		Component->BatchUpdateInstancesTransforms(0, Transforms, false, false, false);
	}
	bChanged = true;
}

void FPhalanxInstances::UploadData(int32 Index, TConstArrayView<float> Data)
{
	Component->SetCustomData(Index, Data, false);
	bChanged = true;
}

void FPhalanxInstances::Submit(bool bMarkRenderStateDirty)
{
	if (bChanged && bMarkRenderStateDirty)
	{
		Component->MarkRenderStateDirty();
	}
	bChanged = false;
}
