// Arrays, textures, surfaces and graphics resources, with the texture references that CUDA 12 dropped.
#ifndef __STAND_IN_CUDA_RUNTIME_TEXTURES_H
#define __STAND_IN_CUDA_RUNTIME_TEXTURES_H

#include "driver_types.h"

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
typedef struct cudaMipmappedArray *cudaMipmappedArray_t;
typedef struct cudaGraphicsResource *cudaGraphicsResource_t;

#define cudaArrayDefault 0x00
#define cudaArrayLayered 0x01
#define cudaArraySurfaceLoadStore 0x02
#define cudaArrayCubemap 0x04
#define cudaArrayTextureGather 0x08
#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureTypeCubemap 0x0C
#define cudaTextureType1DLayered 0xF1
#define cudaTextureType2DLayered 0xF2
#define cudaSurfaceType2D 0x02
#define cudaSurfaceType3D 0x03

enum cudaChannelFormatKind {
    cudaChannelFormatKindSigned,
    cudaChannelFormatKindUnsigned,
    cudaChannelFormatKindFloat,
    cudaChannelFormatKindNone
};
enum cudaResourceType {
    cudaResourceTypeArray,
    cudaResourceTypeMipmappedArray,
    cudaResourceTypeLinear,
    cudaResourceTypePitch2D
};
enum cudaTextureAddressMode {
    cudaAddressModeWrap,
    cudaAddressModeClamp,
    cudaAddressModeMirror,
    cudaAddressModeBorder
};
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
enum cudaGraphicsMapFlags {
    cudaGraphicsMapFlagsNone,
    cudaGraphicsMapFlagsReadOnly,
    cudaGraphicsMapFlagsWriteDiscard
};
enum cudaGraphicsRegisterFlags {
    cudaGraphicsRegisterFlagsNone,
    cudaGraphicsRegisterFlagsReadOnly,
    cudaGraphicsRegisterFlagsWriteDiscard,
    cudaGraphicsRegisterFlagsSurfaceLoadStore = 4
};

struct cudaChannelFormatDesc {
    int x, y, z, w;
    cudaChannelFormatKind f;
};
struct cudaResourceDesc {
    cudaResourceType resType;
    union {
        struct {
            cudaArray_t array;
        } array;
        struct {
            cudaMipmappedArray_t mipmap;
        } mipmap;
        struct {
            void *devPtr;
            cudaChannelFormatDesc desc;
            size_t sizeInBytes;
        } linear;
        struct {
            void *devPtr;
            cudaChannelFormatDesc desc;
            size_t width, height, pitchInBytes;
        } pitch2D;
    } res;
};
struct cudaTextureDesc {
    cudaTextureAddressMode addressMode[3];
    cudaTextureFilterMode filterMode;
    cudaTextureReadMode readMode;
    int sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned maxAnisotropy;
    cudaTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};
struct cudaResourceViewDesc;

extern "C" {
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind);
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *, cudaArray_const_t);
cudaError_t cudaMallocArray(cudaArray_t *, const cudaChannelFormatDesc *, size_t width, size_t height = 0,
                            unsigned flags = 0);
cudaError_t cudaMalloc3DArray(cudaArray_t *, const cudaChannelFormatDesc *, cudaExtent, unsigned flags = 0);
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *, const cudaChannelFormatDesc *, cudaExtent,
                                     unsigned levels, unsigned flags = 0);
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *, const cudaMipmappedArray *, unsigned level);
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *, cudaExtent *, unsigned *flags, cudaArray_t);
cudaError_t cudaFreeArray(cudaArray_t);
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t);
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *, const cudaResourceDesc *, const cudaTextureDesc *,
                                    const cudaResourceViewDesc *);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *, const cudaResourceDesc *);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t);
cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *, cudaStream_t stream = 0);
cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *, cudaStream_t stream = 0);
cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t);
cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t, unsigned);
cudaError_t cudaGraphicsResourceGetMappedPointer(void **pointer, size_t *size, cudaGraphicsResource_t);
cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *, cudaGraphicsResource_t, unsigned index,
                                                  unsigned level);
cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *, unsigned buffer, unsigned flags);
cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *, unsigned image, unsigned target,
                                        unsigned flags);
}
template <class _Tp> cudaChannelFormatDesc cudaCreateChannelDesc();
cudaChannelFormatDesc cudaCreateChannelDescHalf();

struct textureReference {
    int normalized;
    cudaTextureFilterMode filterMode;
    cudaTextureAddressMode addressMode[3];
    cudaChannelFormatDesc channelDesc;
};
// The attribute lets kernels and host code both name a reference that is declared with no memory space.
template <class _Tp, int _Kind = cudaTextureType1D, cudaTextureReadMode _Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {};
template <class _Tp, int _Kind = 1> struct __attribute__((device_builtin_surface_type)) surface {
    cudaChannelFormatDesc channelDesc;
};
template <class _Texture, class... _Rest>
cudaError_t cudaBindTexture(size_t *offset, const _Texture &, const void *memory, _Rest...);
template <class _Texture, class... _Rest>
cudaError_t cudaBindTexture2D(size_t *offset, const _Texture &, const void *memory, _Rest...);
template <class _Texture, class... _Format>
cudaError_t cudaBindTextureToArray(const _Texture &, cudaArray_const_t, _Format...);
template <class _Surface, class... _Format>
cudaError_t cudaBindSurfaceToArray(const _Surface &, cudaArray_const_t, _Format...);
template <class _Texture> cudaError_t cudaUnbindTexture(const _Texture &);

// A normalized read gives floats, as many as the element has channels.
template <class _Tp, cudaTextureReadMode _Mode> struct __texel { typedef _Tp type; };
template <class _Tp> struct __texel<_Tp, cudaReadModeNormalizedFloat> {
    typedef __type_pack_element<__is_arithmetic(_Tp) ? 0 : 1, float, float4> type;
};

#define __TEXTURE_READ(name, ...)                                                                            \
    template <class _Tp> __device__ _Tp name(cudaTextureObject_t, __VA_ARGS__);                              \
    template <class _Tp> __device__ void name(_Tp *to, cudaTextureObject_t, __VA_ARGS__);                    \
    template <class _Tp, int _Kind, cudaTextureReadMode _Mode>                                               \
    __device__ typename __texel<_Tp, _Mode>::type name(texture<_Tp, _Kind, _Mode>, __VA_ARGS__)
__TEXTURE_READ(tex1Dfetch, int x);
__TEXTURE_READ(tex1D, float x);
__TEXTURE_READ(tex2D, float x, float y);
__TEXTURE_READ(tex3D, float x, float y, float z);
__TEXTURE_READ(tex1DLod, float x, float level);
__TEXTURE_READ(tex2DLod, float x, float y, float level);
__TEXTURE_READ(tex3DLod, float x, float y, float z, float level);
__TEXTURE_READ(tex1DLayered, float x, int layer);
__TEXTURE_READ(tex2DLayered, float x, float y, int layer);
__TEXTURE_READ(tex2Dgather, float x, float y, int channel = 0);
__TEXTURE_READ(texCubemap, float x, float y, float z);

#define __SURFACE_ACCESS(name, ...)                                                                          \
    template <class _Tp, class _Surface>                                                                     \
    __device__ _Tp name##read(_Surface, __VA_ARGS__, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);        \
    template <class _Tp, class _Surface> __device__ void name##read(                                         \
        _Tp *to, _Surface, __VA_ARGS__, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);                     \
    template <class _Tp, class _Surface> __device__ void name##write(                                        \
        _Tp value, _Surface, __VA_ARGS__, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap)
__SURFACE_ACCESS(surf1D, int x);
__SURFACE_ACCESS(surf2D, int x, int y);
__SURFACE_ACCESS(surf3D, int x, int y, int z);
__SURFACE_ACCESS(surf2DLayered, int x, int y, int layer);

#endif
