// What older toolkits had and newer ones dropped.
#pragma clang system_header

#if CUDART_VERSION >= 13000
extern "C" {
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadSetLimit(enum cudaLimit, size_t);
cudaError_t cudaThreadGetLimit(size_t *, enum cudaLimit);
cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache);
}
template <class T> cudaError_t cudaMemPrefetchAsync(T *, size_t, int, cudaStream_t = 0);
template <class T> cudaError_t cudaMemAdvise(T *, size_t, enum cudaMemoryAdvise, int);
#endif

#if CUDART_VERSION >= 12000
struct textureReference {
    int normalized;
    enum cudaTextureFilterMode filterMode;
    enum cudaTextureAddressMode addressMode[3];
    struct cudaChannelFormatDesc channelDesc;
};
template <class T, int Shape = 1, enum cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
};
template <class T, int Shape = 1> struct __attribute__((device_builtin_surface_type)) surface {
};

#define __TPCHECK_FETCH(name)                                                                                \
    template <class T, int Shape, class... A> __device__ T name(texture<T, Shape, cudaReadModeElementType>, A...); \
    template <class T, int Shape, class... A>                                                                \
    __device__ std::conditional_t<std::is_class<T>::value, float4, float> name(texture<T, Shape, cudaReadModeNormalizedFloat>, A...)
__TPCHECK_FETCH(tex1Dfetch);
__TPCHECK_FETCH(tex1D);
__TPCHECK_FETCH(tex2D);
__TPCHECK_FETCH(tex3D);
__TPCHECK_FETCH(tex1DLayered);
__TPCHECK_FETCH(tex2DLayered);
__TPCHECK_FETCH(texCubemap);
#undef __TPCHECK_FETCH

template <class... A> cudaError_t cudaBindTexture(size_t *, A...);
template <class... A> cudaError_t cudaBindTexture2D(size_t *, A...);
template <class... A> cudaError_t cudaBindTextureToArray(A...);
template <class... A> cudaError_t cudaBindSurfaceToArray(A...);
template <class T> cudaError_t cudaUnbindTexture(T);
#endif
