#pragma once

#include "CoreTypes.h"

struct FMath
{
	template <class T> static constexpr T Max(T A, T B) { return A < B ? B : A; }
	template <class T> static constexpr T Min(T A, T B) { return A < B ? A : B; }
	template <class T> static constexpr T Clamp(T X, T Low, T High) { return Max(Min(X, High), Low); }
	template <class T> static constexpr T Abs(T A) { return A < 0 ? -A : A; }
	static float Cos(float Value) { return std::cos(Value); }
	static float Sqrt(float Value) { return std::sqrt(Value); }
	static double Sqrt(double Value) { return std::sqrt(Value); }
	static float FloorToFloat(float Value) { return std::floor(Value); }
	static float DegreesToRadians(float Degrees) { return Degrees * (PI / 180); }
	static double CeilToDouble(double Value) { return std::ceil(Value); }
	static bool IsFinite(double Value) { return std::isfinite(Value); }
};

struct FVector2D
{
	static const FVector2D ZeroVector;
	FVector2D() = default;
	FVector2D(double InX, double InY) : X(InX), Y(InY) {}
	bool operator==(const FVector2D& V) const = default;
	double X, Y;
};

struct FRotator;

struct FVector
{
	static const FVector ZeroVector, OneVector, ForwardVector;
	FVector(double InX, double InY, double InZ) : X(InX), Y(InY), Z(InZ) {}

	FVector operator+(const FVector& V) const { return {X + V.X, Y + V.Y, Z + V.Z}; }
	FVector operator-(const FVector& V) const { return {X - V.X, Y - V.Y, Z - V.Z}; }
	FVector operator*(const FVector& V) const { return {X * V.X, Y * V.Y, Z * V.Z}; }
	FVector operator*(double Scale) const { return {X * Scale, Y * Scale, Z * Scale}; }
	bool operator==(const FVector& V) const = default;
	static double Dist(const FVector& A, const FVector& B) { return std::hypot(A.X - B.X, A.Y - B.Y, A.Z - B.Z); }
	FRotator Rotation() const;

	double X, Y, Z;
};

struct FRotator
{
	static const FRotator ZeroRotator;
	FRotator(double InPitch, double InYaw, double InRoll) : Pitch(InPitch), Yaw(InYaw), Roll(InRoll) {}
	FVector Vector() const;
	double Pitch, Yaw, Roll;
};

inline FRotator FVector::Rotation() const
{
	return {std::atan2(Z, std::hypot(X, Y)) * 180 / PI, std::atan2(Y, X) * 180 / PI, 0};
}

inline FVector FRotator::Vector() const
{
	const double Flat = std::cos(Pitch * PI / 180);
	return {Flat * std::cos(Yaw * PI / 180), Flat * std::sin(Yaw * PI / 180), std::sin(Pitch * PI / 180)};
}

struct FBox
{
	FBox(const FVector& InMin, const FVector& InMax) : Min(InMin), Max(InMax) {}
	bool Intersect(const FBox& B) const { return Min.X <= B.Max.X && B.Min.X <= Max.X && Min.Y <= B.Max.Y && B.Min.Y <= Max.Y && Min.Z <= B.Max.Z && B.Min.Z <= Max.Z; }

	FVector Min, Max;
};

// It turns about Z only.
struct FQuat
{
	static const FQuat Identity;
	FVector RotateVector(FVector V) const { return {V.X * Cos - V.Y * Sin, V.X * Sin + V.Y * Cos, V.Z}; }
	FVector GetForwardVector() const { return {Cos, Sin, 0}; }

private:
	friend struct FTransform;
	explicit FQuat(double Yaw) : Cos(std::cos(Yaw * PI / 180)), Sin(std::sin(Yaw * PI / 180)) {}
	double Cos, Sin;
};

struct FTransform
{
	FTransform() : FTransform(FRotator(0, 0, 0), FVector(0, 0, 0), FVector(1, 1, 1)) {}
	FTransform(const FRotator& InRotation, const FVector& InTranslation, const FVector& InScale3D = FVector::OneVector)
		: Rotation(InRotation.Yaw), Translation(InTranslation), Scale3D(InScale3D) {}

	FVector GetLocation() const { return Translation; }
	FQuat GetRotation() const { return Rotation; }
	FVector GetScale3D() const { return Scale3D; }
	void SetLocation(const FVector& Origin) { Translation = Origin; }
	void SetRotation(const FQuat& NewRotation) { Rotation = NewRotation; }
	void SetScale3D(const FVector& NewScale3D) { Scale3D = NewScale3D; }
	FVector TransformPosition(const FVector& V) const { return Rotation.RotateVector(V * Scale3D) + Translation; }

	/** This one first, and then the other. */
	FTransform operator*(const FTransform& Other) const
	{
		FTransform Both(FRotator(0, 0, 0), Other.TransformPosition(Translation), Scale3D * Other.Scale3D);
		const FVector Forward = Other.Rotation.RotateVector(Rotation.GetForwardVector());
		Both.Rotation.Cos = Forward.X;
		Both.Rotation.Sin = Forward.Y;
		return Both;
	}

private:
	FQuat Rotation;
	FVector Translation, Scale3D;
};

struct FLinearColor
{
	static const FLinearColor Green, Red, Yellow;
	FLinearColor(float InR, float InG, float InB, float InA = 1) : R(InR), G(InG), B(InB), A(InA) {}
	float R, G, B, A;
};

inline const FVector2D FVector2D::ZeroVector(0, 0);
inline const FVector FVector::ZeroVector(0, 0, 0), FVector::OneVector(1, 1, 1), FVector::ForwardVector(1, 0, 0);
inline const FRotator FRotator::ZeroRotator(0, 0, 0);
inline const FQuat FQuat::Identity(0);
inline const FLinearColor FLinearColor::Green(0, 1, 0), FLinearColor::Red(1, 0, 0), FLinearColor::Yellow(1, 1, 0);
