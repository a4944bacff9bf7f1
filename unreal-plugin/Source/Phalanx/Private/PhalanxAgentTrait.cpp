#include "PhalanxAgentTrait.h"

#include "MassCommonFragments.h"
#include "MassEntityConfigAsset.h"
#include "MassEntityManager.h"
#include "MassEntityTemplateRegistry.h"
#include "MassEntityUtils.h"
#include "MassMovementFragments.h"
#include "Misc/EngineVersionComparison.h"
#include "PhalanxFragments.h"

void UPhalanxAgentTrait::BuildTemplate(FMassEntityTemplateBuildContext& BuildContext, const UWorld& World) const
{
	BuildContext.AddFragment<FTransformFragment>();
	BuildContext.AddFragment<FPhalanxAgentFragment>();
	BuildContext.AddFragment<FPhalanxChangesFragment>();

#if !UE_VERSION_OLDER_THAN(5, 8, 0)
	// Earlier versions have no such tag. There, the transform processor overwrites whatever Mass's movement did.
	if (!Settings.bHostDriven)
	{
		BuildContext.AddTag<FMassCustomMovementTag>();
	}
#endif

	FPhalanxAgentParameters Parameters;
	Parameters.Settings = Settings;
	Parameters.Config = GetTypedOuter<UMassEntityConfigAsset>();
	Parameters.Trait = this;
	BuildContext.AddConstSharedFragment(UE::Mass::Utils::GetEntityManagerChecked(World).GetOrCreateConstSharedFragment(Parameters));
}
