#pragma once

struct FAssetCompilingManager
{
	static FAssetCompilingManager& Get() { static FAssetCompilingManager Manager; return Manager; }
	void FinishAllCompilation() { bStandInCompiling = false; }

	/** Meshes that have just been loaded have no collision yet. */
	bool bStandInCompiling = false;
};
