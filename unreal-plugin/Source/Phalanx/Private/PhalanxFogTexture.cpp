#include "PhalanxFogTexture.h"

#include "RHITypes.h"

UTexture2D* FPhalanxFogTexture::Create(int32 InColumns, int32 InRows)
{
	Columns = InColumns;
	Rows = InRows;
	Uploaded.clear();
	UTexture2D* Created = UTexture2D::CreateTransient(Columns, Rows, PF_G8);
	if (Created)
	{
		Created->SRGB = false;
		Created->Filter = TF_Bilinear;
		Created->AddressX = TA_Clamp;
		Created->AddressY = TA_Clamp;
		Created->UpdateResource();
	}
	Texture = Created;
	return Created;
}

void FPhalanxFogTexture::Update(const phx::Bytes& Cells)
{
	// Without a renderer there is no resource, and nothing would free the copies.
	if (!Texture.IsValid() || Texture->GetResource() == nullptr || Cells.size() != static_cast<size_t>(Columns) * Rows || Cells == Uploaded)
	{
		return;
	}
	Uploaded = Cells;

	// The render thread reads both later.
	uint8* Pixels = new uint8[Cells.size()];
	FMemory::Memcpy(Pixels, Cells.data(), Cells.size());
	const FUpdateTextureRegion2D* Region = new FUpdateTextureRegion2D(0, 0, 0, 0, static_cast<uint32>(Columns), static_cast<uint32>(Rows));
	Texture->UpdateTextureRegions(0, 1, Region, static_cast<uint32>(Columns), 1, Pixels, [](uint8* UsedPixels, const FUpdateTextureRegion2D* UsedRegion)
	{
		delete[] UsedPixels;
		delete UsedRegion;
	});
}
