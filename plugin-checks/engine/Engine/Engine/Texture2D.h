#pragma once

#include "UObject/Object.h"

struct FUpdateTextureRegion2D;

enum EPixelFormat { PF_G8 };
enum TextureFilter { TF_Nearest, TF_Bilinear };
enum TextureAddress { TA_Wrap, TA_Clamp };

class UTexture2D : public UObject
{
public:
	static UTexture2D* CreateTransient(int32 InSizeX, int32 InSizeY, EPixelFormat InFormat);
	void UpdateResource() { bHasResource = true; }
	const void* GetResource() const { return bHasResource ? this : nullptr; }

	/** As on the render thread, the region and the pixels are read later. */
	void UpdateTextureRegions(int32 MipIndex, uint32 NumRegions, const FUpdateTextureRegion2D* Regions, uint32 SrcPitch, uint32 SrcBpp, uint8* SrcData, const TFunction<void(uint8*, const FUpdateTextureRegion2D*)>& DataCleanupFunc);

	bool SRGB = true;
	TextureFilter Filter = TF_Nearest;
	TextureAddress AddressX = TA_Wrap, AddressY = TA_Wrap;
	std::vector<uint8> StandInPixels;
	int32 StandInUploads = 0;

private:
	bool bHasResource = false;
};
