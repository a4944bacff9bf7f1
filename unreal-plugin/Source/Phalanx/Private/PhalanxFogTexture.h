#pragma once

#include "Engine/Texture2D.h"
#include "PhalanxCore.h"
#include "UObject/WeakObjectPtrTemplates.h"

/** The fog as a texture of one byte for each cell. */
class FPhalanxFogTexture
{
public:
	UTexture2D* Create(int32 InColumns, int32 InRows);
	UTexture2D* Get() const { return Texture.Get(); }

	/** Uploads the cells, if they differ from the last. */
	void Update(const phx::Bytes& Cells);

private:
	TWeakObjectPtr<UTexture2D> Texture;
	phx::Bytes Uploaded;
	int32 Columns = 0;
	int32 Rows = 0;
};
