#pragma once

#include "CoreMinimal.h"
#include "MassEntityTraitBase.h"
#include "PhalanxAgentSettings.h"
#include "PhalanxLook.h"
#include "PhalanxAgentTrait.generated.h"

/** Gives each entity an agent, which then decides its transform, and draws it. It replaces Mass's movement and avoidance traits. */
UCLASS(meta = (DisplayName = "Phalanx Agent"))
class PHALANX_API UPhalanxAgentTrait : public UMassEntityTraitBase
{
	GENERATED_BODY()

public:
	/** Turn this off to draw the entities by Mass's own representation, or not at all. */
	UPROPERTY(EditAnywhere, Category = "Drawing")
	bool bDraw = true;

	/** What Phalanx draws for each agent. A mesh is enough. */
	UPROPERTY(EditAnywhere, Category = "Drawing", meta = (EditCondition = "bDraw"))
	FPhalanxLook Look;

	/** What each agent starts with. */
	UPROPERTY(EditAnywhere, Category = "Phalanx", meta = (ShowOnlyInnerProperties))
	FPhalanxAgentSettings Settings;

protected:
	virtual void BuildTemplate(FMassEntityTemplateBuildContext& BuildContext, const UWorld& World) const override;
};
